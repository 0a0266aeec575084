import { AsyncLocalStorage } from 'node:async_hooks';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { dataSources } from '../../src/catalog/data-sources.js';
import { readBaseline } from '../../src/commands/cache/baseline.js';
import { runJob } from '../../src/commands/run-job.js';
import { cacheStatus, jobStatus, listJobs, runWorkflow } from '../../src/index.js';
import { resumeJob } from '../../src/jobs/resume-job.js';
import { readEmbedded } from '../../src/writeback/embedded/read-embedded.js';
import { writeEmbedded } from '../../src/writeback/embedded/write-embedded.js';
import { holdTable } from '../../src/writeback/shards/hold-table.js';
import { createShardTable } from '../../src/writeback/shards/shard-registry.js';
import { readShardTable } from '../../src/writeback/shards/shard-table.js';
import { cachedGraph, peopleCsv } from '../caches/cached-graph.js';
import { linesOf, quadsOf, testEngine } from '../support/quads.js';
import { otherFileSystem, scratch } from '../support/scratch.js';
import { whileCutOff } from './silence.js';

const gate = vi.hoisted(() => ({ pass: (_changes: boolean): Promise<unknown> | undefined => undefined }));

vi.mock('node:fs/promises', async (original) => {
  const real = await original<Record<string, unknown>>();
  const gated =
    (name: string, call) =>
    async (...args) => {
      await gate.pass(['rename', 'rm', 'writeFile'].includes(name));
      return call(...args);
    };
  return Object.fromEntries(
    Object.entries(real).map(([name, value]) => [name, typeof value === 'function' ? gated(name, value) : value]),
  );
});

const asVictim = new AsyncLocalStorage<() => void>();
const engine = await testEngine();

interface Race {
  readonly folder: string;
  victim(): Promise<unknown>;
  rival(): Promise<unknown>;
  /** `won` says whether the victim reported success. */
  check(won: boolean): Promise<void>;
}

/** Pauses the victim just before each of its changes to a file in turn, until a rival has taken its locks and finished. */
async function pauseAnywhere(setUp: () => Promise<Race>) {
  let losses = 0;
  for (let step = 0; ; step++) {
    const { folder, victim, rival, check } = await setUp();
    let changes = 0;
    let pause: Promise<unknown> | undefined;
    gate.pass = (isChange) => {
      if (!asVictim.getStore()) return undefined;
      if (isChange && changes++ === step) pause = asVictim.run(undefined, () => whileCutOff(folder, rival));
      return pause?.catch(() => {});
    };
    const error = await asVictim
      .run(() => {}, victim)
      .then(
        () => undefined,
        (thrown) => thrown,
      );
    gate.pass = () => undefined;
    if (!pause) {
      expect(error).toBeUndefined();
      break;
    }
    await pause;
    await check(!error);
    if (error) {
      expect(error, `at step ${step}`).toMatchObject({ code: 'lost-turn' });
      losses++;
    }
  }
  expect(losses).toBeGreaterThan(0);
}

const put = (folder: string, value: string, graph: string, mode: 'add' | 'replace' = 'add') =>
  writeEmbedded(engine, quadsOf(engine, [['<e:s>', '<e:p>', `"${value}"`, graph]]), folder, {
    ...{ mode, graphs: [graph], owner: graph, allowShrink: true },
  });
const valuesOf = async (view) => (await linesOf(engine, view.quads())).map((line) => line.split('"')[1]);

test('an embedded store, as it compacts and sweeps', () =>
  pauseAnywhere(async () => {
    const folder = scratch()('store');
    const before = ['1', '2', '3', '4', '5', '6', '7'];
    for (const value of before) await put(folder, value, '<e:a>');
    return {
      folder,
      victim: () => put(folder, 'victim', '<e:a>'),
      rival: () => put(folder, 'rival', '<e:b>'),
      check: async (won) =>
        expect(await readEmbedded(folder, valuesOf)).toEqual([...before, 'rival', ...(won ? ['victim'] : [])]),
    };
  }));

test('a reader whose files were swept fails, whatever it read', async () => {
  const folder = scratch()('store');
  await put(folder, 'old', '<e:a>');
  const reading = readEmbedded(folder, () => whileCutOff(folder, () => put(folder, 'new', '<e:a>', 'replace')));
  await expect(reading).rejects.toMatchObject({ code: 'lost-turn' });
  expect(await readEmbedded(folder, valuesOf)).toEqual(['new']);
});

test('the catalog', () =>
  pauseAnywhere(async () => {
    const home = scratch()();
    const add = (name: string) => dataSources.put({ name, properties: {} }, { home });
    return {
      folder: home,
      victim: () => add('victim'),
      rival: () => add('rival'),
      check: async (won) =>
        expect((await dataSources.list({ home })).map(({ name }) => name)).toEqual([
          'rival',
          ...(won ? ['victim'] : []),
        ]),
    };
  }));

test.for(['beside the home', 'on another file system'])('a journal, with its spool %s', (where, { skip }) => {
  const elsewhere = where === 'beside the home' ? undefined : (otherFileSystem() ?? skip('There is only one.'));
  return pauseAnywhere(async () => {
    const home = scratch()();
    let isResumed = false;
    const work = async ({ spool, remember }) => {
      writeFileSync(join(spool, 'snapshot'), '');
      await remember({ kind: 'test', leavesNothing: true });
      return { rows: 0, triples: 0, skipped: 0, runs: [] };
    };
    const resume = async (): Promise<never> => {
      isResumed = true;
      throw new Error('The store is down.');
    };
    return {
      folder: home,
      victim: () => runJob({ operation: 'Test', subject: '' }, { home, workDir: elsewhere }, work),
      async rival() {
        const [job] = await listJobs({ home });
        if (job?.resumable) await expect(resumeJob({ resume }, job.name, { home })).rejects.toThrow('down');
      },
      async check(won) {
        const { name, spool } = (await listJobs({ home }))[0];
        const found = [won, (await jobStatus(name, { home })).resumable, existsSync(join(spool, 'snapshot'))];
        expect(found).toEqual([!isResumed, isResumed, isResumed]);
        expect(existsSync(join(home, 'unfinished', name))).toBe(isResumed);
      },
    };
  });
});

test.for(['beside its lock', 'on another file system'])('a shard table %s', (where, { skip }) =>
  pauseAnywhere(async () => {
    const home = scratch()();
    if (where !== 'beside its lock') symlinkSync(otherFileSystem() ?? skip('There is only one.'), join(home, 'shards'));
    await createShardTable('big', ['a'], { home });
    const write = (id: string) =>
      holdTable({ home }, 'big', async (held) => {
        mkdirSync(join(held.snapshots, id), { recursive: true });
        const shards = held.table.layout.shards.map((shard) => ({ ...shard, holds: [{ snapshot: id, graphs: {} }] }));
        await held.save({ layout: { shards, owners: {} } as never, finished: [...held.table.finished, id] });
      });
    await write('first');
    return {
      folder: home,
      victim: () => write('victim'),
      rival: () => write('rival'),
      async check(won) {
        const { finished } = await readShardTable('big', { home });
        expect(finished).toEqual(['first', ...(won ? ['victim'] : []), 'rival']);
        expect(readdirSync(join(home, 'shards/big/snapshots'))).toEqual(['rival']);
      },
    };
  }),
);

test("a cache's graph, baseline and history", () =>
  pauseAnywhere(async () => {
    const cached = await cachedGraph();
    const { home } = cached.options;
    await cached.create();
    cached.write(peopleCsv(11));
    let job: string;
    return {
      folder: home,
      victim: () => cached.refresh(),
      async rival() {
        cached.write(peopleCsv(12));
        ({ job } = await cached.refresh());
      },
      async check() {
        const [{ last }] = await cacheStatus([], { home });
        const baseline = await readBaseline(join(home, 'caches', cached.cache.slice(8)));
        const held = (await cached.read()).trim().split('\n').length;
        expect([last.job, baseline?.snapshot.manifest.quads, held]).toEqual([job, 12, 12]);
      },
    };
  }));

test("a workflow's folders", () =>
  pauseAnywhere(async () => {
    const path = scratch({
      'w.yaml': 'steps:\n  copied: { run: module, path: copy.mjs, inputs: in.txt }',
      'copy.mjs': `import { readFileSync, writeFileSync } from 'node:fs';
        export default ({ inputs, output }) => writeFileSync(output + '/out.txt', readFileSync(inputs[0]));`,
    });
    const run = (text: string) => {
      writeFileSync(path('in.txt'), text);
      return runWorkflow(path('w.yaml'), { home: path('home') });
    };
    // Only the victim's next file call stops it. Paused in a write of its journal, it may yet finish a claim that it had
    // begun, which must then be cut off too.
    const rival = (tries = 3) =>
      run('rival').catch((error) =>
        error.code === 'workflow-busy' && tries > 1
          ? whileCutOff(path(), () => rival(tries - 1))
          : Promise.reject(error),
      );
    await run('first');
    return {
      folder: path(),
      victim: () => run('the victim'),
      rival,
      async check() {
        expect(readFileSync(path('w.work/copied/files/out.txt'), 'utf8')).toBe('rival');
        const { runs } = await runWorkflow(path('w.yaml'), { home: path('home') });
        expect(runs).toMatchObject([{ reused: 1 }]);
      },
    };
  }));
