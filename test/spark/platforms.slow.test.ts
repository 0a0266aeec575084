import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { databricksApi } from '../../src/compute/spark/platforms/databricks-api.js';
import { dbfsShelf } from '../../src/compute/spark/platforms/databricks-shelves.js';
import { importVirtualGraph } from '../../src/index.js';
import { useServer } from '../databases/load.js';
import { password } from '../services/database.js';
import { oxigraph } from '../services/oxigraph.js';
import { postgres } from '../services/postgres.js';
import { available } from '../services/service.js';
import { jdbcDriver, sparkPrograms } from '../services/spark.js';
import { readGraph } from '../services/store.js';
import { expectSameGraph } from '../support/graphs.js';
import { scratch } from '../support/scratch.js';
import { computeFile, imported, sms } from './compute.js';
import { cluster, startDatabricks, token } from './stand-ins/databricks.js';
import { account, startEmrServerless } from './stand-ins/emr-serverless.js';
import { filesUnder, saveFile } from './stand-ins/stand-in.js';
import { startRelay } from './store-relay.js';

const storeToken = 'planted-store-token';
const subject = 'BIND(template("urn:{id}") AS ?s)';
const twoMappings = [
  sms('SQL { SELECT id, name FROM people }', '?s :name ?name', subject, 'names'),
  sms('SQL { SELECT id, born FROM people }', '?s :born ?born', subject, 'births').replace('PREFIX : <urn:>', ''),
].join(' ;\n');
const fromCsv = { text: sms('CSV', '?s :n ?n', `${subject} BIND(xsd:integer(?v) AS ?n)`) };

const canRun = (await available(sparkPrograms)) && (await available(postgres)) && (await available(oxigraph));

describe.runIf(canRun)('platforms that run jobs', () => {
  const database = useServer(postgres);
  const store = useServer(oxigraph as never) as never as Awaited<ReturnType<typeof oxigraph.start>>;
  let properties: Record<string, string>;
  beforeAll(async () => {
    const people = await database.createDatabase(`CREATE TABLE people (id int PRIMARY KEY, name text, born date);
      INSERT INTO people VALUES (1, 'Zoë', '1990-02-03'), (2, 'Al', NULL)`);
    properties = { ...people.properties, 'jdbc.driver.jar': await jdbcDriver('postgres') };
  });

  /** Imports both mappings into the store, and checks the graph and that no secret is on record. */
  async function importPeople(platform, compute: string, graph: string) {
    const relay = await startRelay(store.url);
    const people = { name: 'People', mapping: { text: twoMappings }, properties };
    const options = { compute, kind: 'oxigraph', token: storeToken, namedGraph: graph } as const;
    const { job } = await importVirtualGraph(relay.url, people, options).finally(relay.stop);
    expectSameGraph(await readGraph(store, graph), (await imported(people)).lines.join('\n'));
    expect(relay.posts).toBeGreaterThan(1);
    const record = [platform.logs(), ...platform.state.requests].join('\n');
    expect(record).toContain('SparkListenerSQLExecutionStart');
    expect([password, storeToken].filter((secret) => record.includes(secret))).toEqual([]);
    expect(filesUnder(platform.storage)).toEqual([]);
    return { job, target: relay.url };
  }

  /** Disturbs the job's first run as soon as it exists. */
  async function disturbed(platform, compute: string, disturb: (abort: AbortController) => void) {
    const abort = new AbortController();
    const job = imported({ mapping: fromCsv, inputs: ['/FileStore/a.csv'] }, { compute, signal: abort.signal }).catch(
      (error) => error,
    );
    await vi.waitUntil(() => platform.state.runs.length > 0, 60_000);
    disturb(abort);
    return job;
  }

  describe('a stand-in for Databricks', () => {
    let workspace: Awaited<ReturnType<typeof startDatabricks>>;
    beforeEach(async () => {
      workspace = await startDatabricks();
    });
    afterEach(() => workspace.stop());
    const compute = (more = {}) =>
      computeFile({
        'jdbc.url': `jdbc:spark://lake:443/default;transportMode=http;AuthMech=3;UID=token;PWD=${token}`,
        'external.compute': 'true',
        'external.compute.host.name': workspace.url,
        'databricks.cluster.id': cluster,
        'stardog.host.url': 'https://unused.example',
        'spark.staging.dir': '/Volumes/main/default/staging',
        ...more,
      });

    test('has one job with one task of its name, and a run for each mapping', async () => {
      const { job, target } = await importPeople(workspace, compute(), 'urn:databricks');
      const { jobs, runs, scopes } = workspace.state;
      expect(job).toMatch(/^QuadrilleMaterializationPeople\d{13}$/);
      expect(jobs).toMatchObject([{ name: job, tasks: [{ task_key: job }] }]);
      const shared = { source: properties['jdbc.url'], target, graph: 'urn:databricks' };
      expect(runs).toMatchObject(
        ['urn:names', 'urn:births'].map((mapping) => ({ parameters: { ...shared, mapping }, process: { status: 0 } })),
      );
      expect(scopes.size).toBe(0);
    });

    test('gives the row and value of a data error in a file on DBFS', async () => {
      saveFile(join(workspace.storage, 'FileStore/a.csv'), 'id,v\n1,2\n2,abc\n');
      const job = imported(
        { mapping: fromCsv, inputs: ['/FileStore/a.csv'] },
        { compute: compute({ 'spark.staging.dir': 'dbfs:/staging' }) },
      );
      await expect(job).rejects.toThrow(/row 2.*"abc"|"abc".*row 2/s);
      expect(filesUnder(workspace.storage)).toEqual(['FileStore/a.csv']);
    });

    test('cancels its run', async () => {
      expect(await disturbed(workspace, compute(), (abort) => abort.abort())).toMatchObject({ code: 'cancelled' });
      expect(workspace.state.runs).toMatchObject([{ process: { cancelled: true } }]);
    });

    test('tells of a run that was ended on the platform', async () => {
      const error = await disturbed(workspace, compute(), () => workspace.state.runs[0].process.cancel());
      expect(error.message).toMatch(/Run 1 ended early on Databricks: USER_CANCELED/);
    });

    test.each([
      [{ 'databricks.token': 'expired' }, /401 UNAUTHENTICATED/],
      [{ 'databricks.cluster.id': 'gone' }, /Cluster gone does not exist/],
      [{ 'spark.staging.dir': '' }, /needs spark.staging.dir/],
    ])('explains %j', (more, message) =>
      expect(imported({ mapping: fromCsv, inputs: ['/FileStore/a.csv'] }, { compute: compute(more) })).rejects.toThrow(
        message,
      ),
    );

    test('moves a file larger than a DBFS block', async () => {
      const content = randomBytes(1_500_000);
      const path = scratch({ sent: content });
      const shelf = dbfsShelf(databricksApi(workspace.url, { 'databricks.token': token }));
      await shelf.upload(path('sent'), 'dbfs:/a/b');
      await shelf.download('dbfs:/a/b', path('received'));
      expect(readFileSync(path('received')).equals(content)).toBe(true);
    });
  });

  describe('a stand-in for EMR Serverless', () => {
    let aws: Awaited<ReturnType<typeof startEmrServerless>>;
    beforeEach(async () => {
      vi.stubEnv('AWS_EC2_METADATA_DISABLED', 'true');
      aws = await startEmrServerless();
    });
    afterEach(() => aws.stop());
    const compute = (more = {}) =>
      computeFile({
        'stardog.external.compute.platform': 'emr-serverless',
        'stardog.external.aws.endpoint': aws.url,
        'stardog.external.aws.region': account.region,
        'stardog.external.aws.access.key': account.accessKey,
        'stardog.external.aws.secret.key': account.secretKey,
        'stardog.external.aws.session.token': account.sessionToken,
        'stardog.external.emr-serverless.application.id': account.application,
        'stardog.external.emr-serverless.execution.role.arn': account.role,
        'spark.staging.dir': `s3://${account.bucket}/staging`,
        ...more,
      });

    test("has a run under the job's name for each mapping, though a reply is lost", async () => {
      const { job } = await importPeople(aws, compute(), 'urn:emr');
      const run = (mapping: string) => ({
        request: {
          name: job,
          jobDriver: { sparkSubmit: { entryPointArguments: expect.arrayContaining([`--mapping=${mapping}`]) } },
        },
        process: { status: 0 },
      });
      expect(aws.state.runs).toMatchObject([run('urn:names'), run('urn:births')]);
      expect(aws.state.secrets.size).toBe(0);
    });

    test('cancels its run', async () => {
      expect(await disturbed(aws, compute(), (abort) => abort.abort())).toMatchObject({ code: 'cancelled' });
      expect(aws.state.runs).toMatchObject([{ process: { cancelled: true } }]);
    });

    test.each([
      [{ 'stardog.external.aws.access.key': 'AKIAOTHER' }, /InvalidAccessKeyId/],
      [{ 'stardog.external.emr-serverless.application.id': 'gone' }, /StartJobRun: ResourceNotFoundException/],
      [{ 'spark.staging.dir': 's3://other/staging' }, /NoSuchBucket/],
    ])('explains %j', (more, message) =>
      expect(imported({ mapping: fromCsv, inputs: ['/FileStore/a.csv'] }, { compute: compute(more) })).rejects.toThrow(
        message,
      ),
    );
  });
});
