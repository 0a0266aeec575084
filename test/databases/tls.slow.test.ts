import { createPrivateKey } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { testDatabase } from '../../src/sources/sql/test-database.js';
import { makeCertificate } from '../services/database.js';
import { run } from '../services/install.js';
import { mariadbService } from '../services/mariadb.js';
import { postgresService } from '../services/postgres.js';
import { available } from '../services/service.js';
import { scratch } from '../support/scratch.js';
import { load, useServer } from './load.js';
import { numbers } from './servers.js';

const folder = scratch()();
const [own, client, stranger] = await Promise.all(
  ['localhost', 'certified', 'stranger'].map((name) => makeCertificate(folder, name)),
);
const derKey = createPrivateKey(readFileSync(client.key)).export({ type: 'pkcs8', format: 'der' });
const at = scratch({ 'client.pk8': derKey });
await run('openssl', [
  'pkcs12',
  '-export',
  '-in',
  client.certificate,
  '-inkey',
  client.key,
  '-out',
  at('client.p12'),
  '-passout',
  'pass:phrase',
]);

const certified = {
  postgres: 'CREATE ROLE certified LOGIN',
  mariadb: 'CREATE USER certified REQUIRE X509; GRANT SELECT ON *.* TO certified',
};

for (const service of [postgresService({ server: own, client }), mariadbService({ server: own, client })]) {
  describe.runIf(await available(service))(`${service.name} with TLS`, () => {
    const server = useServer(service);
    const withUrl = ({ properties }, host: string, query: string) => ({
      ...properties,
      'jdbc.url': `${properties['jdbc.url'].replace('127.0.0.1', host)}?${query}`,
    });

    it.each([
      ['127.0.0.1', ''],
      ['127.0.0.1', 'sslmode=require'],
      ['127.0.0.1', `sslMode=VERIFY_CA&sslrootcert=${own.certificate}`],
      ['localhost', `sslmode=verify-full&serverSslCert=${own.certificate}`],
    ])('reads from %s with "%s"', async (host, query) => {
      const database = await server.createDatabase(
        `CREATE TABLE t (n int PRIMARY KEY); INSERT INTO t SELECT n FROM ${numbers(10_000)}`,
      );
      const properties = withUrl(database, host, query);
      expect(await testDatabase(properties)).toMatch(/with TLS$/);
      expect((await load(properties, 't', ['n'], { partitions: 3 })).rows).toHaveLength(10_000);
    });

    it.each([
      ['an authority that is not trusted', 'localhost', 'ssl=true'],
      ['another authority', 'localhost', `sslmode=verify-ca&sslrootcert=${stranger.certificate}`],
      ['a stranger, where trust is turned off', 'localhost', 'sslMode=REQUIRED&trustServerCertificate=false'],
      [
        'another name, where that check is not disabled',
        '127.0.0.1',
        `sslrootcert=${own.certificate}&disableSslHostnameVerification=false`,
      ],
      ['a certificate for another name', '127.0.0.1', `sslmode=verify-full&sslrootcert=${own.certificate}`],
    ])('refuses %s', async (_, host, query) => {
      const properties = withUrl(await server.createDatabase(), host, query);
      await expect(testDatabase(properties)).rejects.toMatchObject({ code: 'database-tls' });
    });

    it('can be cancelled while rows stream', async () => {
      const { properties } = await server.createDatabase(`CREATE TABLE t AS SELECT n FROM ${numbers(10_000)}`);
      const cancel = new AbortController();
      const onProgress = ({ rows }) => rows > 0 && cancel.abort();
      const job = load(properties, 'SELECT a.n FROM t a, t b', ['n'], { signal: cancel.signal, onProgress });
      await expect(job).rejects.toMatchObject({ name: 'AbortError' });
    });

    it('logs in with a client certificate, as PEM, DER or PKCS #12', async () => {
      const { properties } = await server.createDatabase(certified[service.name]);
      const login = (query: string) =>
        testDatabase({ 'jdbc.url': `${properties['jdbc.url']}?user=certified&${query}` });
      await login(`sslcert=${client.certificate}&sslkey=${client.key}`);
      await login(`sslcert=${client.certificate}&sslkey=${at('client.pk8')}`);
      await login(`clientCertificateKeyStoreUrl=file:${at('client.p12')}&clientCertificateKeyStorePassword=phrase`);
      await expect(login('')).rejects.toMatchObject({ code: 'database-login' });
    });
  });
}
