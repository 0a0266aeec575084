import { once } from 'node:events';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { parseConnection } from '../../src/sources/sql/parse-connection.js';
import { openSession } from '../../src/sources/sql/session.js';
import { testDatabase } from '../../src/sources/sql/test-database.js';
import { makeCertificate, password } from '../services/database.js';
import { run } from '../services/install.js';
import { mariadbService, mysqlService } from '../services/mariadb.js';
import { postgresService } from '../services/postgres.js';
import { available } from '../services/service.js';
import { scratch } from '../support/scratch.js';
import { useServer } from './load.js';
import { onEachServer } from './servers.js';

const at = scratch({ index: '', 'ca.cnf': '[ca]\ndefault_ca=own\n[own]\ndatabase=index\ndefault_md=sha256\n' });
const [own, stranger] = await Promise.all(['localhost', 'certified'].map((name) => makeCertificate(at(), name)));
const authority = (...args: string[]) =>
  run('openssl', ['ca', '-config', 'ca.cnf', '-cert', own.certificate, '-keyfile', own.key, ...args], { cwd: at() });
await authority('-gencrl', '-crldays', '2', '-out', 'empty.crl');
await authority('-revoke', own.certificate);
await authority('-gencrl', '-crldays', '2', '-out', 'revoked.crl');
mkdirSync(at('lists'));
copyFileSync(at('revoked.crl'), at('lists/0a.r0'));

afterEach(() => vi.unstubAllEnvs());

const login = ({ properties }, query: string) =>
  testDatabase({ ...properties, 'jdbc.url': `${properties['jdbc.url'].replace('127.0.0.1', 'localhost')}?${query}` });
const pinned = ({ certificate }) =>
  `sslmode=require&sslfactory=org.postgresql.ssl.SingleCertValidatingFactory&sslfactoryarg=file:${certificate}`;
const tlsError = { code: 'database-tls' };

for (const service of [postgresService, mariadbService, mysqlService].map((of) =>
  of({ server: own, client: stranger }),
)) {
  describe.runIf(await available(service))(`${service.name} with TLS`, () => {
    const server = useServer(service);
    const isPostgres = service.name === 'postgres';

    it.each([
      ['ssl-ca', `ssl-ca=${own.certificate}`, `ssl-ca=${stranger.certificate}`],
      ['sslaccept', `sslaccept=strict&sslcert=${own.certificate}`, 'sslaccept=strict'],
      ...[
        ['sslcrl', at('revoked.crl')],
        ['sslcrldir', at('lists')],
        ['sslcrl', at('index')],
      ].map(([name, path]) => [
        name,
        `sslrootcert=${own.certificate}&sslcrl=${at('empty.crl')}`,
        `sslrootcert=${own.certificate}&${name}=${path}`,
      ]),
      isPostgres ? ['sslfactory', pinned(own), pinned(stranger)] : ['tls', 'tls=skip-verify', 'tls=true'],
    ])('checks the server by %s', async (_, right, wrong) => {
      const database = await server.createDatabase();
      expect(await login(database, right)).toMatch(/with TLS$/);
      await expect(login(database, wrong)).rejects.toMatchObject(tlsError);
    });

    it("trusts the system's authorities under sslrootcert=system", async () => {
      const database = await server.createDatabase();
      await expect(login(database, 'sslrootcert=system')).rejects.toMatchObject(tlsError);
      vi.stubEnv('SSL_CERT_FILE', own.certificate);
      expect(await login(database, 'sslrootcert=system')).toMatch(/with TLS$/);
    });

    it.each(['TLSv1.2', 'TLSv1.3'])('speaks %s alone where it is asked to', async (version) => {
      const { properties } = await server.createDatabase();
      const session = await openSession(parseConnection({ ...properties, 'ext.tlsVersions': version }));
      const asked = isPostgres
        ? 'SELECT version AS "Value" FROM pg_stat_ssl WHERE pid = pg_backend_pid()'
        : "SHOW SESSION STATUS LIKE 'Ssl_version'";
      expect(await session.query(asked).finally(session.end)).toMatchObject([{ Value: version }]);
    });

    it.runIf(isPostgres)('honours PGSSLMODE and PGSSLROOTCERT', async () => {
      const database = await server.createDatabase();
      vi.stubEnv('PGSSLMODE', 'verify-full');
      await expect(login(database, '')).rejects.toThrow('PGSSLMODE asks for verify-full');
      vi.stubEnv('PGSSLROOTCERT', own.certificate);
      expect(await login(database, '')).toMatch(/with TLS$/);
    });

    it.runIf(isPostgres)('honours channel_binding and require_auth', async () => {
      const database = await server.createDatabase('CREATE ROLE certified LOGIN');
      expect(await login(database, 'channel_binding=require&require_auth=scram-sha-256')).toMatch(/with TLS$/);
      expect(await login(database, 'requireAuth=!password,!none')).toMatch(/with TLS$/);
      await expect(login(database, 'require_auth=md5')).rejects.toThrow('scram-sha-256, which require_auth');
      const certified = `user=certified&sslcert=${stranger.certificate}&sslkey=${stranger.key}`;
      expect(await login(database, `${certified}&require_auth=none`)).toMatch(/with TLS$/);
      await expect(login(database, `${certified}&channelBinding=require`)).rejects.toThrow('asks for no password');
    });
  });
}

onEachServer((server, name) => {
  it.each(['sslrootcert=system', `ssl-ca=${own.certificate}`, 'sslaccept=strict'])(
    'does not fall back to an unchecked connection under %s',
    async (query) => await expect(login(await server.createDatabase(), query)).rejects.toMatchObject(tlsError),
  );

  it.runIf(name === 'mysql')('encrypts a password with the key that is named', async () => {
    const database = await server.createDatabase(
      `CREATE USER keyed IDENTIFIED BY '${password}'; GRANT SELECT ON *.* TO keyed`,
    );
    const [{ Value }] = await database.run("SHOW STATUS LIKE 'Caching_sha2_password_rsa_public_key'");
    writeFileSync(at('server.pub'), Value as string);
    const withKey = (file: string) => login(database, `user=keyed&useSSL=false&serverRSAPublicKeyFile=${file}`);
    await expect(withKey(stranger.certificate)).rejects.toMatchObject({ code: 'database-login' });
    expect(await withKey(at('server.pub'))).toMatch(/without TLS$/);
  });
});

describe('a PostgreSQL server that breaks require_auth', () => {
  const request = (code: number, rest = '') => {
    const head = Buffer.from([0x52, 0, 0, 0, 8 + rest.length, 0, 0, 0, code]);
    return Buffer.concat([head, Buffer.from(rest)]);
  };
  const scram = request(10, 'SCRAM-SHA-256\0\0');

  it.each([
    ['asks for a login by password', [request(3)]],
    ['asks for a login by md5', [request(5, 'salt')]],
    ['asks for a login by password', [scram, request(3)]],
    ['asks for no password', [request(0)]],
    ['did not prove that it knows the password', [scram, request(0)]],
  ])('gets no password when it %s', async (reason, answers) => {
    const received: Buffer[] = [];
    const mock = createServer((socket) => {
      socket.on('error', () => {}).on('data', (bytes) => socket.write(answers[received.push(bytes) - 1] ?? ''));
    }).listen(0, '127.0.0.1');
    await once(mock, 'listening');
    onTestFinished(() => void mock.close());
    const closed = once(mock, 'connection').then(([socket]) => once(socket, 'close'));
    const url = `postgres://ann:${password}@127.0.0.1:${(mock.address() as AddressInfo).port}/d`;
    const failing = testDatabase({ 'jdbc.url': `${url}?sslmode=disable&require_auth=scram-sha-256` });
    await expect(failing).rejects.toThrow(reason);
    await closed;
    expect(received).toHaveLength(answers.length);
    expect(String(Buffer.concat(received))).not.toContain(password);
  });
});
