import { describe, expect, test } from 'vitest';
import { useServer } from '../databases/load.js';
import { guardedTables } from '../databases/servers.js';
import { makeCertificate } from '../services/database.js';
import { run } from '../services/install.js';
import { mariadbService, mysqlService } from '../services/mariadb.js';
import { postgres, postgresService } from '../services/postgres.js';
import { available } from '../services/service.js';
import { jdbcDriver, sparkConnect } from '../services/spark.js';
import { scratch } from '../support/scratch.js';
import { useSpark } from '../support/spark.js';
import { imported, sms } from './compute.js';

const at = scratch();
const [own, stranger] = await Promise.all(['localhost', 'stranger'].map((name) => makeCertificate(at(), name)));
const tls = { server: own, client: stranger };

async function trustStore({ certificate }) {
  const store = `${certificate}.p12`;
  await run('keytool', ['-importcert', '-noprompt', '-file', certificate, '-keystore', store, '-storepass', 'phrase']);
  return `trustCertificateKeyStoreUrl=file:${store}&trustCertificateKeyStorePassword=phrase`;
}

describe.runIf(await available(sparkConnect))('database security on Spark', async () => {
  const spark = useSpark();
  const read = (properties, query: string) =>
    imported({ mapping: { text: sms(`SQL { ${query} }`, ':s :p ?n') }, properties }, { compute: spark.compute });

  const drivers = [
    [
      'postgres',
      'postgresql',
      postgresService(tls),
      ({ certificate }) => `ssl-ca=${certificate}&channel_binding=require`,
    ],
    ['mariadb', 'mariadb', mariadbService(tls), ({ certificate }) => `ssl-ca=${certificate}`],
    ['mysql', 'mysql', mysqlService(tls), trustStore],
  ] as const;

  for (const [name, scheme, service, trusting] of drivers) {
    describe.runIf(await available(service))(name, () => {
      const server = useServer(service);

      test('the executors check the authority, however it is spelt', async () => {
        const { properties, name: database } = await server.createDatabase();
        const trust = async (certificate) => ({
          ...properties,
          'jdbc.url': `${scheme}://localhost:${server.port}/${database}?${await trusting(certificate)}`,
          'jdbc.driver.jar': await jdbcDriver(name),
        });
        const [query, value] =
          name === 'postgres'
            ? ["SELECT 'a' AS n", 'a']
            : [
                `SELECT ST_GeomFromText('POINT(1 2)', 3035) AS n`,
                '<http://www.opengis.net/def/crs/EPSG/0/3035> POINT(2 1)',
              ];
        expect((await read(await trust(own), query)).lines).toEqual([`<urn:s> <urn:p> "${value}" .`]);
        await expect(read(await trust(stranger), query)).rejects.toThrow(
          /on Spark: .*(PKIX|certif|Communications link)/is,
        );
      });
    });
  }

  describe.runIf(await available(postgres))('row-level security', () => {
    const server = useServer(postgres);

    test('is noticed by the client, and by the cluster where only it connects', async () => {
      const { properties } = await server.createDatabase(guardedTables);
      const reader = { ...properties, 'jdbc.username': 'reader', 'jdbc.driver.jar': await jdbcDriver('postgres') };
      for (const more of [{}, { 'ext.localSocketAddress': '127.0.0.1' }]) {
        const noticesOf = async (table: string) =>
          (await read({ ...reader, ...more }, `SELECT n FROM ${table}`)).notices.filter((text) =>
            /^Row-level/.test(text),
          );
        expect(await noticesOf('as_reader')).toEqual([expect.stringContaining('to "guarded" (mapping')]);
        expect(await noticesOf('as_owner')).toEqual([]);
      }
    });
  });
});
