import { describe, expect, onTestFinished, test } from 'vitest';
import { importVirtualGraph, listJobs, resumeJob, runWorkflow } from '../../src/index.js';
import { useServer } from '../databases/load.js';
import { oxigraph } from '../services/oxigraph.js';
import { postgres } from '../services/postgres.js';
import { available } from '../services/service.js';
import { readGraph } from '../services/store.js';
import { faultProxy, isUpload } from '../stores/fault-proxy.js';
import { newGraph } from '../stores/people.js';
import { scratch } from '../support/scratch.js';

describe.runIf((await available(postgres)) && (await available(oxigraph)))(
  'a database changes after a failed load',
  () => {
    const server = useServer(postgres);
    const store = useServer(oxigraph);

    async function failedRun() {
      const database = await server.createDatabase("CREATE TABLE t (v text); INSERT INTO t VALUES ('old')");
      const [proxy, graph] = [await faultProxy(store), newGraph()];
      onTestFinished(() => proxy.close());
      const path = scratch({
        'db.properties': database.propertiesText,
        'm.sms': 'MAPPING FROM SQL { SELECT v FROM t } TO { <urn:s> <urn:p> ?v } WHERE {}',
        'later.nt': '<urn:s> <urn:p> "later" .\n',
        'w.yaml': `steps:
  mapped: { run: materialize, graph: [db.properties, m.sms], partitions: 1 }
  compiled: { run: compile, from: mapped }
  loaded: { run: load, from: compiled, target: '${proxy.store.url}', named-graph: '${graph}', remove-all: true }`,
      });
      const home = path('home');
      proxy.decide = (seen) => (isUpload(seen) ? 507 : undefined);
      const error = await runWorkflow(path('w.yaml'), { home }).catch((thrown) => thrown);
      proxy.decide = () => undefined;
      await database.run("UPDATE t SET v = 'new'");
      const { name } = (await listJobs({ home })).find(({ operation }) => operation === 'Workflow');
      return { path, home, name, error, graph, url: proxy.store.url, held: () => readGraph(store, graph) };
    }

    test('a rerun loads what it holds now, and leaves no job to resume', async () => {
      const { path, home, held } = await failedRun();
      await runWorkflow(path('w.yaml'), { home });
      expect(await held()).toContain('"new"');
      expect((await listJobs({ home })).filter(({ resumable }) => resumable)).toEqual([]);
    });

    test('a resume finishes the load that was begun', async () => {
      const { home, name, error, held } = await failedRun();
      expect(error.hint.match(/job resume \w+/g)).toEqual([`job resume ${name}`]);
      await resumeJob(name, { home });
      expect(await held()).toContain('"old"');
      expect((await listJobs({ home })).map(({ state }) => state)).toEqual(['done', 'done']);
    });

    test('a resume is refused once a later job has written the graph', async () => {
      const { path, home, name, graph, url, held } = await failedRun();
      await importVirtualGraph(url, path('later.nt'), { home, namedGraph: graph, removeAll: true });
      await expect(resumeJob(name, { home })).rejects.toMatchObject({ code: 'superseded' });
      expect(await held()).toContain('"later"');
    });
  },
);
