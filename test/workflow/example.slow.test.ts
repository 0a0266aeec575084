import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { listJobs, runWorkflow } from '../../src/index.js';
import { fuseki } from '../services/fuseki.js';
import { oxigraph } from '../services/oxigraph.js';
import { available } from '../services/service.js';
import { sparkConnect } from '../services/spark.js';
import { readGraph, updateStore } from '../services/store.js';
import { runCli } from '../support/cli.js';
import { expectSameGraph } from '../support/graphs.js';
import { scratch } from '../support/scratch.js';
import { useSpark } from '../support/spark.js';

const graph = 'urn:example:sensors';
const data = 'examples/workflow/data';
const expected = readdirSync(data)
  .map((name) => gunzipSync(readFileSync(`${data}/${name}`)))
  .join('');
const hasSpark = await available(sparkConnect);

function copyOfExample() {
  const path = scratch();
  cpSync('examples/workflow', path(), { recursive: true, filter: (source) => !source.endsWith('.work') });
  return path('load.yaml');
}

describe.runIf((await available(oxigraph)) && (await available(fuseki)))(
  'the example workflow, into three stores',
  () => {
    let stores = [];
    const union = async () => (await Promise.all(stores.map((store) => readGraph(store, graph)))).join('');

    beforeAll(async () => {
      stores = await Promise.all([oxigraph.start(), oxigraph.start(), fuseki.start()]);
      for (const [at, store] of stores.entries())
        expect((await runCli(['target', 'add', 'abc'[at], store.url])).status).toBe(0);
      expect(await runCli(['target', 'add', 'big', '--shards', 'a,b,c'])).toMatchObject({ status: 0 });
    });
    afterAll(() => Promise.all(stores.map((store) => store.stop())));

    test('killed in each step and rerun, it gives the same graph and redoes only unfinished work', async () => {
      const file = copyOfExample();
      const steps = ['pieces', 'shards', 'compiled', 'loaded'];
      const stamps = new Map();
      for (const step of steps) {
        const child = spawn(process.execPath, ['--import', 'tsx', 'test/workflow/run-and-die.ts', file, step], {
          stdio: 'inherit',
        });
        expect((await once(child, 'close'))[1], step).toBe('SIGKILL');
        expect(await union()).toBe('');
        // A part that is made again gets a new marker.
        const work = file.replace('.yaml', '.work');
        const markers = readdirSync(work, { recursive: true }).filter((name) => /done\/\w+\.json$/.test(name));
        const now = new Map(markers.map((name) => [name, readFileSync(`${work}/${name}`, 'utf8')]));
        expect(now.size).toBeGreaterThan(stamps.size);
        for (const [name, marker] of stamps) expect(now.get(name)).toBe(marker);
        for (const [name, marker] of now) stamps.set(name, marker);
      }

      const { stdout } = await runCli(['run', file, '--json']);
      expect(JSON.parse(stdout).runs.map(({ partitions, reused }) => partitions - reused)).toEqual([0, 0, 0, 1]);
      expectSameGraph(await union(), expected);
      const loads = (await listJobs()).filter(({ operation }) => operation === 'Load');
      expect(
        loads.map(({ state }) => state),
        'the killed load is resumed, not begun again',
      ).toEqual(['done']);
    });

    describe.runIf(hasSpark)('on Spark', () => {
      const spark = useSpark();
      test('it gives the same graph', async () => {
        for (const store of stores) await updateStore(store, `DROP SILENT GRAPH <${graph}>`);
        const file = copyOfExample();
        writeFileSync(file, readFileSync(file, 'utf8').replace(/^ {4}run: .*/gm, `$&\n    compute: ${spark.compute}`));
        await runWorkflow(file);
        expectSameGraph(await union(), expected);
      });

      test('materialize and pipe run there too', async () => {
        const on = `compute: ${spark.compute}`;
        const path = scratch({
          'in.csv': 'id\n1\n2\n',
          'm.sms': 'MAPPING FROM CSV TO { ?s <urn:id> ?id ; <urn:x> [] } WHERE { BIND(template("urn:{id}") AS ?s) }',
          'w.yaml': `steps:
  mapped: { run: materialize, graph: m.sms, inputs: in.csv, ${on} }
  kept: { run: pipe, from: mapped, steps: "@transform '-p <urn:x>'", partitions: 2, ${on} }
  compiled: { run: compile, from: kept }
  loaded: { run: load, from: compiled, target: a, named-graph: 'urn:mapped', ${on} }`,
        });
        await runWorkflow(path('w.yaml'));
        expectSameGraph(await readGraph(stores[0], 'urn:mapped'), '<urn:1> <urn:id> "1" . <urn:2> <urn:id> "2" .');
      });
    });
  },
);
