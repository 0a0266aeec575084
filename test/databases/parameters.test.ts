import { inspect } from 'node:util';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { driverLogin } from '../../src/sources/spark/driver-login.js';
import { parseConnection } from '../../src/sources/sql/parse-connection.js';
import { checkChannelBinding } from '../../src/sources/sql/postgres/check-channel-binding.js';

const parse = (url: string, more = {}) => parseConnection({ 'jdbc.url': url, ...more });
const onSpark = (url: string, more = {}) => driverLogin({ 'jdbc.url': url, ...more }).secrets;
const factory = (name: string) => `sslfactory=org.postgresql.ssl.${name}Factory`;
afterEach(() => vi.unstubAllEnvs());

it.each([
  ['Neon', 'postgresql', 'sslmode=require&channel_binding=require&options=endpoint%3Dep-1', 'require'],
  ['Neon, for Java', 'jdbc:postgresql', 'user=a&password=b&sslmode=require&channelBinding=require', 'require'],
  ['Supabase', 'postgres', 'sslmode=require&supa=base-pooler.x&pgbouncer=true&connection_limit=1', 'require'],
  ['Prisma', 'postgresql', 'schema=public&pool_timeout=0&connect_timeout=15&socket_timeout=5', 'prefer'],
  ['PlanetScale', 'postgresql', 'sslmode=verify-full&sslrootcert=system&sslnegotiation=direct', 'verify-full'],
  ['PlanetScale, for Prisma', 'mysql', 'sslaccept=strict&sslcert=/etc/ssl/cert.pem', 'verify-full'],
  ['PlanetScale, for Node', 'mysql', 'ssl={"rejectUnauthorized":true}', 'verify-full'],
  ['Heroku', 'mysql', 'reconnect=true', 'prefer'],
  ['Aiven', 'mysql', 'ssl-mode=REQUIRED', 'require'],
  ['Azure', 'jdbc:mysql', 'useSSL=true&requireSSL=false&serverTimezone=UTC', 'require'],
  ['TiDB', 'jdbc:mysql', 'sslMode=VERIFY_IDENTITY&enabledTLSProtocols=TLSv1.2,TLSv1.3', 'verify-full'],
  ['PyMySQL', 'mysql+pymysql', 'ssl_ca=/ca.pem&ssl_verify_cert=true&ssl_verify_identity=true', 'verify-full'],
  ['Go', 'mysql', 'tls=skip-verify&parseTime=true&charset=utf8mb4&loc=Local', 'require'],
  ['asyncpg', 'postgresql+asyncpg', 'ssl=require', 'require'],
  ['Spring', 'jdbc:mysql', 'useSSL=false&allowPublicKeyRetrieval=true&useLegacyDatetimeCode=false&', 'disable'],
  ['Spring', 'jdbc:postgresql', 'stringtype=unspecified&reWriteBatchedInserts=true&gssEncMode=disable', 'prefer'],
])('takes a URL as %s writes it', (_, scheme, query, mode) => {
  expect(parse(`${scheme}://h/d?${query}`).tls.mode).toBe(mode);
});

it.each([
  ['postgresql', 'sslrootcert=system', 'verify-full'],
  ['postgresql', 'sslmode=require&sslrootcert=system', 'verify-full'],
  ['postgresql', 'sslrootcert=ca.pem', 'verify-ca'],
  ['postgresql', 'sslrootcert=', 'prefer'],
  ['postgresql', 'sslcrl=list.pem', 'verify-ca'],
  ['postgresql', 'sslcert=a&sslkey=b', 'require'],
  ['postgresql', 'channelBinding=require', 'require'],
  ['postgresql', `sslmode=require&${factory('SingleCertValidating')}&sslfactoryarg=file:a.crt`, 'verify-ca'],
  ['postgresql', `sslmode=require&${factory('DefaultJavaSSL')}`, 'verify-full'],
  ['mysql', 'ssl-ca=ca.pem', 'verify-ca'],
  ['mysql', 'sslaccept=strict', 'verify-full'],
  ['mysql', 'tls=true', 'verify-full'],
  ['mysql', 'tls=false', 'disable'],
  ['mysql', 'ssl={"rejectUnauthorized":false}', 'require'],
  ['mysql', 'useSSL=false&sslMode=REQUIRED', 'require'],
  ['mysql', 'useSSL=true&trustServerCertificate=false', 'verify-full'],
  ['mysql', 'sslMode=REQUIRED&trustServerCertificate=false', 'verify-full'],
  ['mysql', 'sslMode=VERIFY_CA&trustServerCertificate=false', 'verify-ca'],
  ['mysql', 'sslMode=REQUIRED&tls=true', 'verify-full'],
  ['mysql', 'allowNativePasswords=true', 'prefer'],
  ['mariadb', 'useSsl=true&trustServerCertificate=false&disableSslHostnameVerification=true', 'verify-ca'],
  ['mariadb', 'sslMode=verify-ca&disableSslHostnameVerification=false', 'verify-full'],
  ['postgresql', 'trustServerCertificate=false', 'verify-full'],
  ['postgresql', 'sslmode=require&uselibpqcompat=true', 'require'],
])('takes %s with "%s" for %s', (scheme, query, mode) => {
  expect(parse(`jdbc:${scheme}://h/d?${query}`).tls.mode).toBe(mode);
});

it.each([
  ['postgresql', 'socketFactory=com.google.cloud.sql.postgres.SocketFactory', 'socketFactory'],
  ['postgresql', 'sslfactory=com.example.Pinned', 'sslfactory'],
  ['postgresql', 'sslfactoryarg=file:a.crt', 'sslfactoryarg'],
  ['postgresql', factory('SingleCertValidating'), 'sslfactoryarg'],
  ['postgresql', 'gssencmode=require', 'gssencmode'],
  ['postgresql', 'gssEncMode=require', 'gssEncMode'],
  ['postgresql', 'service=prod', 'service'],
  ['postgresql', 'require_auth=gss', 'require_auth'],
  ['postgresql', 'require_auth=md5,!none', 'require_auth'],
  ['postgresql', 'channel_binding=required', 'channel_binding'],
  ['postgresql', 'channel_binding=require&sslmode=disable', 'sslmode and channel_binding'],
  ['postgresql', 'sslmode=verify-full&ssl-mode=disable', 'sslmode and ssl-mode'],
  ['postgresql', 'sslcert=ca.pem', 'sslcert'],
  ['postgresql', 'sslmod=require', 'sslmod'],
  ['postgresql', 'tls=true', 'tls'],
  ['mysql', 'useSSL=false&requireSSL=true', 'useSSL and requireSSL'],
  ['mysql', 'requireSSL=ture', 'requireSSL'],
  ['mysql', 'tls=custom', 'tls'],
  ['mysql', 'allowNativePasswords=false', 'allowNativePasswords'],
  ['mysql', 'trustServerCertificate=flase', 'trustServerCertificate'],
  ['mysql', 'useSSL=false&trustServerCertificate=false', 'useSSL and trustServerCertificate'],
  ['postgresql', 'sslmode=require&uselibpqcompat=false', 'uselibpqcompat'],
  ['mysql', 'ssl={"ciphers":"x"}', 'ssl'],
  ['mysql', 'tlsVersions=TLSv1.1', 'tlsVersions'],
  ['mysql', 'socksProxyHost=h', 'socksProxyHost'],
  ['mysql', 'require_auth=none', 'require_auth'],
  ['mysql', 'a=1&amp;useSSL=true', 'a'],
  ['mariadb', 'restrictedAuth=ed25519', 'restrictedAuth'],
])('refuses %s with "%s" by name', (scheme, query, name) => {
  expect(() => parse(`jdbc:${scheme}://h/d?${query}`)).toThrow(new RegExp(`settings? ${name}\\b`));
});

it('does not quote what may be the rest of a password', async () => {
  const error = await (async () => parse('jdbc:mysql://h/d?password=a&hunter2'))().catch((thrown) => thrown);
  expect(error.message).toContain('number 2 of jdbc.url');
  expect(inspect(error)).not.toContain('hunter2');
});

it.each(['sslmode', 'jdbc.sslmode', 'useSSL', 'ssl.ca', 'jdbc.channelBinding', 'connectionProperties', 'ext.sslmod'])(
  'refuses the property %s',
  (key) => {
    expect(() => parse('jdbc:postgresql://h/d', { [key]: 'require' })).toThrow(key);
    expect(() => onSpark('jdbc:postgresql://h/d', { [key]: 'require' })).toThrow(key);
  },
);

it('refuses a URL that weakens a property', () => {
  expect(() => parse('jdbc:postgresql://h/d?sslmode=prefer', { 'ext.sslmode': 'verify-full' })).toThrow('contradict');
});

describe("libpq's variables", () => {
  it.each([
    [{ PGSSLMODE: 'verify-full' }, '', 'verify-full'],
    [{ PGSSLMODE: 'verify-full' }, 'sslmode=disable', 'disable'],
    [{ PGSSLMODE: 'require' }, 'ssl=true', 'verify-full'],
    [{ PGSSLMODE: 'disable' }, 'ssl=true', 'verify-full'],
    [{ PGSSLMODE: 'disable', PGSSLROOTCERT: 'ca.pem' }, '', 'disable'],
    [{ PGSSLROOTCERT: 'ca.pem' }, 'sslmode=require', 'verify-ca'],
    [{ PGREQUIRESSL: '1' }, '', 'require'],
    [{ PGCHANNELBINDING: 'require' }, '', 'require'],
  ])('%j with "%s" is %s', (variables, query, mode) => {
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
    expect(parse(`postgresql://h/d?${query}`).tls.mode).toBe(mode);
    expect(onSpark(`postgresql://h/d?${query}`).sslmode).toBe(mode);
    expect(parse('mysql://h/d').tls.mode).toBe('prefer');
  });

  it.each(['PGGSSENCMODE', 'PGSERVICE', 'PGREQUIREPEER'])('refuses %s', (name) => {
    vi.stubEnv(name, 'require');
    expect(() => parse('postgresql://h/d')).toThrow(name);
  });

  it('give the host of a plain URL that has none', () => {
    vi.stubEnv('PGHOST', 'there').stubEnv('PGPORT', '1');
    expect(['postgresql:///d', 'postgresql://h/d'].map((url) => parse(url).label)).toEqual([
      'postgresql://there:1/d',
      'postgresql://h:5432/d',
    ]);
  });
});

describe('on Spark', () => {
  it.each([
    [
      'postgres://ann:pw@h/d?sslrootcert=system&prepareThreshold=0',
      {
        url: 'jdbc:postgresql://h:5432/d?prepareThreshold=0',
        sslmode: 'verify-full',
        sslfactory: 'org.postgresql.ssl.DefaultJavaSSLFactory',
        password: 'pw',
      },
    ],
    ['jdbc:postgresql://h/d?channel_binding=require', { url: 'jdbc:postgresql://h/d?channelBinding=require' }],
    ['jdbc:postgresql:///d?socketfactory=a.B', { url: 'jdbc:postgresql:///d?socketFactory=a.B' }],
    ['jdbc:postgresql:///d?host=h', { url: 'jdbc:postgresql://h:5432/d?host=h' }],
    ['jdbc:postgresql://h/d?gssencmode=require', { gssEncMode: 'require' }],
    ['mysql://h/d?ssl-mode=REQUIRED', { url: expect.stringContaining('jdbc:mysql://h:3306/d?sslMode=REQUIRED&') }],
    ['jdbc:mysql://h/d?trustCertificateKeyStoreUrl=file:/t.jks', { sslMode: 'VERIFY_CA' }],
    ['mariadb://h/d?ssl-ca=/ca.pem', { sslMode: 'verify-ca', serverSslCert: '/ca.pem' }],
    ['mariadb://h/d?allowLoadLocalInfile=false', { url: 'jdbc:mariadb://h:3306/d?allowLocalInfile=false' }],
    ['jdbc:mysql://h/d?trustServerCertificate=false', { sslMode: 'VERIFY_IDENTITY' }],
    ['jdbc:sqlserver://h;encrypt=true', { url: 'jdbc:sqlserver://h;encrypt=true' }],
  ])('the driver gets %s in its own words', (url, expected) => expect(onSpark(url)).toMatchObject(expected));

  it.each([
    ['jdbc:postgresql://h/d?require_auth=scram-sha-256', 'require_auth'],
    ['jdbc:postgresql://h/d?sslcrl=list.pem', 'sslcrl'],
    ['jdbc:postgresql://h/d?ssl_min_protocol_version=TLSv1.3', 'ssl_min_protocol_version'],
    ['jdbc:postgresql://h/d?sslmod=require', 'sslmod'],
    ['postgresql:///d?host=/run/postgresql', 'Unix socket'],
    ['jdbc:mysql://h/d?ssl-ca=ca.pem', 'ssl-ca'],
    ['jdbc:mysql://h/d?restrictedAuth=ed25519', 'restrictedAuth'],
    ['jdbc:mysql://h/d?allowCleartextPasswords=false', 'allowCleartextPasswords'],
    ['jdbc:mariadb://h/d?multiStatements=false', 'multiStatements'],
    ['jdbc:mariadb://h/d?socksProxyHost=h', 'socksProxyHost'],
  ])('%s is refused', (url, name) => expect(() => onSpark(url)).toThrow(name));

  it('a property whose letter case Spark would change goes in the URL, or is refused', () => {
    expect(onSpark('jdbc:postgresql://h/d', { 'ext.socketFactoryArg': 'a&b' }).url).toMatch(
      /\?socketFactoryArg=a%26b$/,
    );
    expect(() => onSpark('jdbc:db2://h/d', { 'ext.sslConnection': 'true' })).toThrow('ext.sslConnection');
  });

  it('channel binding is refused where the driver would not hold to it', async () => {
    const check = (version: string) =>
      checkChannelBinding({ query: async () => [{ version }] }, parse('postgres://h/d?channel_binding=require'));
    await expect(check('PostgreSQL JDBC Driver 42.7.4')).rejects.toThrow('the cluster has 42.7.4');
    await expect(check('')).rejects.toThrow('does not say');
    await expect(check('PostgreSQL JDBC Driver 42.7.10')).resolves.toBeUndefined();
  });
});
