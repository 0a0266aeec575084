import { inspect } from 'node:util';
import pg from 'pg';
import { describe, expect, it } from 'vitest';
import { parseConnection } from '../../src/sources/sql/parse-connection.js';
import { postgresDriver as postgres } from '../../src/sources/sql/postgres/postgres-driver.js';
import { isRepeatable, singleTable } from '../../src/sources/sql/query-shape.js';
import { refuseOldVersion } from '../../src/sources/sql/refuse-old-version.js';

const parse = (url: string, more = {}) => parseConnection({ 'jdbc.url': url, ...more });

describe('parseConnection', () => {
  it.each([
    ['jdbc:postgresql://db.example/shop', { vendor: 'postgresql', label: 'postgresql://db.example:5432/shop' }],
    ['jdbc:postgresql:shop', { addresses: [{ host: 'localhost', port: 5432 }], database: 'shop' }],
    ['jdbc:postgresql://[::1]:6432,b/my%20shop', { label: 'postgresql://[::1]:6432,b:5432/my shop' }],
    ['jdbc:postgresql://h/d?user=ann@corp&password=a%26b+c', { user: 'ann@corp', password: 'a&b c' }],
    [
      'jdbc:postgresql://h/d?currentSchema=a,b&connectTimeout=3',
      { defaultSchemas: ['a', 'b'], connectTimeoutMs: 3000 },
    ],
    ['jdbc:mysql://h/d?connectTimeout=3000&useUnicode=true', { vendor: 'mysql', connectTimeoutMs: 3000 }],
    ['jdbc:mariadb:sequential://a,b:3307/d', { vendor: 'mysql', label: 'mariadb://a:3306,b:3307/d' }],
    ['postgres://ann:p@ss/w%25rd@h:1/d', { user: 'ann', password: 'p@ss/w%rd', label: 'postgres://h:1/d' }],
    ['mysql+pymysql://ann:100%@h/d', { vendor: 'mysql', password: '100%' }],
    ['postgresql:///d?host=/run/postgresql', { addresses: [{ host: '/run/postgresql', port: 5432 }] }],
    ['jdbc:postgresql://a,b/d?targetServerType=preferSecondary', { roles: ['standby', undefined] }],
    ['postgresql://a,b/d?target_session_attrs=read-write', { roles: ['primary'] }],
    ['postgresql://?host=h&port=1&dbname=d', { label: 'postgresql://h:1/d' }],
  ])('reads %s', (url, expected) => expect(parse(url)).toMatchObject(expected));

  it('takes parameters from ext.* keys, under those of the URL', () => {
    const more = { 'jdbc.username': 'ann', 'ext.sslmode': 'verify-ca', 'ext.connectTimeout': '1' };
    expect(parse('jdbc:postgresql://h/d?connectTimeout=2', more)).toMatchObject({
      user: 'ann',
      tls: { mode: 'verify-ca' },
      connectTimeoutMs: 2000,
    });
  });

  it.each([
    ['postgresql', '', 'prefer'],
    ['postgresql', 'ssl', 'verify-full'],
    ['postgresql', 'ssl=true&sslfactory=org.postgresql.ssl.NonValidatingFactory', 'require'],
    ['postgresql', 'ssl=true&sslmode=require', 'require'],
    ['mysql', 'useSSL=false', 'disable'],
    ['mysql', 'useSSL=true', 'require'],
    ['mysql', 'useSSL=true&verifyServerCertificate=true', 'verify-ca'],
    ['mysql', 'sslMode=VERIFY_IDENTITY', 'verify-full'],
    ['mariadb', 'useSsl=true', 'verify-full'],
    ['mariadb', 'useSsl=true&trustServerCertificate=true', 'require'],
  ])('takes %s with "%s" for %s', (scheme, query, mode) => {
    expect(parse(`jdbc:${scheme}://h/d?${query}`).tls.mode).toBe(mode);
  });

  it.each([
    ['', 'no-database'],
    ['jdbc:oracle:thin:ann/hunter2@h:1521/d', 'unsupported-database'],
    ['jdbc:postgresql://h/d;password=hunter2', 'bad-database-url'],
    ['postgres://ann:hunter2?x@h/d', 'bad-database-url'],
    ['postgres://hunter2:1?x=y@h/d', 'bad-database-url'],
    ['postgres://ann:hunter2', 'bad-database-url'],
    ['jdbc:mysql://h/d?password=hunter2&sslMode=on', 'bad-database-url'],
    ['jdbc:mysql://h/d?password=hunter2&trustCertificateKeyStoreUrl=file:/t.jks', 'bad-database-url'],
  ])('refuses "%s" without its password', async (url, code) => {
    const error = await Promise.resolve(url)
      .then(parse)
      .catch((thrown) => thrown);
    expect(error.code).toBe(code);
    expect(inspect(error)).not.toContain('hunter2');
  });
});

describe('the shape of a query', () => {
  it.each([
    ['SELECT * FROM t', { path: ['t'], whole: true }],
    ['-- all\nselect a, "b c" AS d\nfrom s."T t" x where f(a) > 1 order by a', { path: ['s', 'T t'], whole: false }],
    ['SELECT * FROM a, b', undefined],
    ['SELECT * FROM a JOIN b USING (id)', undefined],
    ['SELECT id, unnest(tags) FROM a', undefined],
    ['SELECT id FROM a ORDER BY unnest(tags)', undefined],
    ['SELECT id FROM a WHERE x GROUP BY ROLLUP (id)', undefined],
    ['SELECT id FROM a UNION ALL SELECT id FROM a', undefined],
  ])('finds the only table of %j', (query, table) => expect(singleTable(query)).toEqual(table));

  it.each([
    ['SELECT id, credit_limit FROM t', true],
    ['SELECT id FROM t LIMIT 5', false],
    ['SELECT row_number() OVER () FROM t', false],
    ['SELECT id FROM t WHERE random() < 0.5', false],
    ['SELECT id FROM t WHERE at < now()', false],
  ])('tells whether %j gives the same rows again', (query, same) => expect(isRepeatable(query)).toBe(same));
});

it('refuses a server that is too old for the SQL that it would get', () => {
  for (const version of ['MySQL 5.7.44', 'MariaDB 10.1.48', 'PostgreSQL 9.6.24'])
    expect(() => refuseOldVersion(version, 'db')).toThrow(`db runs ${version}, and the oldest`);
  for (const version of ['MySQL 8.0.11', 'MariaDB 10.11.2', 'PostgreSQL 12.0', 'PostgreSQL 18beta1'])
    expect(() => refuseOldVersion(version, 'db')).not.toThrow();
});

it.each([
  ['unsupported startup parameter: options', 'refused'],
  ['transaction blocks not allowed in statement pooling mode', 'refused'],
  ['SASL authentication failed', 'login'],
  ['no such database: shop', 'login'],
  ['server conn crashed?', 'dropped'],
])('takes "%s" from PgBouncer for %s', (message, failure) => {
  expect(postgres.failure(Object.assign(new pg.DatabaseError(message, 0, 'error'), { code: '08P01' }))).toBe(failure);
});
