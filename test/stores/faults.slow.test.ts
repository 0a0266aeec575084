import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, expect, it } from 'vitest';
import { importVirtualGraph, listJobs, resumeJob } from '../../src/index.js';
import { fuseki } from '../services/fuseki.js';
import { oxigraph } from '../services/oxigraph.js';
import { available } from '../services/service.js';
import { selectFrom } from '../services/store.js';
import { spawnCli } from '../support/cli.js';
import { expectSameGraph } from '../support/graphs.js';
import { scratch } from '../support/scratch.js';
import { type Fault, faultProxy, isSwap } from './fault-proxy.js';
import { contents, leftovers, newGraph, people } from './people.js';
import { useStore } from './use-store.js';

/** For a longer run: QUADRILLE_FAULT_SEEDS=1-200. */
const [firstSeed, lastSeed] = (process.env.QUADRILLE_FAULT_SEEDS ?? '1-6').split('-').map(Number);
const seeds = Array.from({ length: lastSeed - firstSeed + 1 }, (_, at) => firstSeed + at);
const faults: readonly Fault[] = ['drop', 'cut', 'lose', 'lose', 429, 503];

function seeded(seed: number) {
  let draws = 0;
  return () => createHash('sha256').update(`${seed} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
}

/** The size of each graph by predicate. Every version has a predicate of its own, so any part shows. */
const shapeOf = (counts: [string, number][]) => JSON.stringify(counts.sort());

function expectedShape(quads: string) {
  const counts = new Map();
  for (const line of new Set(quads.split('\n').filter(Boolean))) {
    const key = line.replace(/^\S+ <(\S+)> .* <(\S+)> \.$/, '$2 $1');
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return shapeOf([...counts]);
}

async function readShape(store, graphs: string[]) {
  const query = `SELECT ?g ?p (COUNT(*) AS ?n) { VALUES ?g { <${graphs.join('> <')}> } GRAPH ?g { ?s ?p ?o } } GROUP BY ?g ?p`;
  return shapeOf((await selectFrom(store, query)).filter(({ g }) => g).map(({ g, p, n }) => [`${g} ${p}`, Number(n)]));
}

async function round(store, seed: number, tally: Record<string, number>) {
  const random = seeded(seed);
  const count = (event: string) => (tally[event] = (tally[event] ?? 0) + 1);
  const [removeAll, blank, twoGraphs, batched, wasEmpty] = [0.7, 0.5, 0.3, 0.5, 0.2].map((odds) => random() < odds);
  const namedGraph = newGraph();
  const graphs = twoGraphs ? [newGraph(), newGraph()] : undefined;
  const watched = graphs ?? [namedGraph];
  const home = scratch()('home');

  // Both jobs have the same mapping file, so the second may replace the graphs that the first one's data named.
  const [before, after] = [
    people({ rows: 60, graphs }, namedGraph),
    people({ rows: 80, version: 'v2', blank, graphs }, namedGraph),
  ];
  if (!wasEmpty) await importVirtualGraph(store.url, before.files, { namedGraph });
  copyFileSync(after.files[0], before.files[0]);
  const files = [before.files[0], after.files[1]];
  const old = wasEmpty ? '' : before.quads;
  const fresh = removeAll ? after.quads : old + after.quads;

  const proxy = await faultProxy(store);
  const seen = new Set<string>();
  let reading = true;
  const reader = (async () => {
    for (; reading; await sleep(15)) {
      const shape = await readShape(store, watched);
      seen.add(
        seen.has('new') && shape !== expectedShape(fresh)
          ? `back to ${shape}`
          : shape === expectedShape(fresh)
            ? 'new'
            : shape === expectedShape(old)
              ? 'old'
              : shape,
      );
      count('reads');
    }
  })();

  let onRequest = (_moment: 'before' | 'after') => {};
  proxy.answered = () => onRequest('after');
  proxy.decide = () => {
    onRequest('before');
    if (random() > 0.12) return undefined;
    const fault = faults[Math.floor(random() * faults.length)];
    count(String(fault));
    return fault;
  };
  /** Kills the command up to 20 ms after one of its requests has reached the proxy, or has been answered. */
  const runAndKill = async (args: string[], moments: number) => {
    const child = spawnCli([...args, '--retries', '20'], { env: { ...process.env, QUADRILLE_HOME: home } });
    const errors = text(child.stderr);
    let left = Math.floor(random() * moments);
    const delay = random() < 0.5 ? 0 : random() * 20;
    onRequest = () => void (left-- === 0 && setTimeout(() => child.kill('SIGKILL'), delay));
    const [status, signal] = await once(child, 'close');
    onRequest = () => {};
    count(signal ? 'kills' : 'finished before the kill');
    if (!signal) expect(status, await errors).toBe(0);
  };

  try {
    const flags = [
      '-g',
      namedGraph,
      ...(removeAll ? ['--remove-all'] : []),
      ...(batched ? ['--batch-size', '8KB'] : []),
    ];
    await runAndKill(['virtual', 'import', proxy.store.url, ...flags, ...files], batched ? 64 : 44);
    let [job] = await listJobs({ home });
    if (job?.resumable && random() < 0.25) {
      await runAndKill(['job', 'resume', job.name], 30);
      [job] = await listJobs({ home });
    }
    if (job?.resumable) {
      count('resumes');
      await resumeJob(job.name, { home, retries: 20 });
    } else if (job?.state !== 'done' && (await readShape(store, watched)) === expectedShape(old)) {
      count('killed before the snapshot');
      const batchBytes = batched ? 8000 : undefined;
      await importVirtualGraph(proxy.store.url, files, { home, namedGraph, removeAll, batchBytes, retries: 20 });
    }
  } finally {
    reading = false;
    await reader;
    await proxy.close();
  }
  expect([...seen].filter((shape) => shape !== 'old' && shape !== 'new')).toEqual([]);
  expectSameGraph(await contents(store, ...watched), fresh);
  expect(await leftovers(store)).toEqual([]);
}

for (const service of [oxigraph, fuseki]) {
  describe.runIf(await available(service))(`${service.name} behind a faulty proxy, with the job killed`, () => {
    const store = useStore(service);
    const tally = {};
    afterAll(() => console.log(service.name, JSON.stringify(tally)));
    it('keeps the old graph when a swap is cut between two of its operations', async () => {
      const namedGraph = newGraph();
      const before = people({}, namedGraph);
      await importVirtualGraph(store().url, before.files, { namedGraph });
      const proxy = await faultProxy(store());
      proxy.decide = (seen) => (isSwap(seen) ? 'cut' : undefined);
      const options = { batchBytes: 8000, retries: 1, home: scratch()('home') };
      const { files } = people({ version: 'v2' }, namedGraph);
      await expect(
        importVirtualGraph(proxy.store.url, files, { ...options, namedGraph, removeAll: true }),
      ).rejects.toThrow();
      expectSameGraph(await contents(store(), namedGraph), before.quads);
      proxy.decide = () => undefined;
      await resumeJob((await listJobs({ home: options.home }))[0].name, options).finally(proxy.close);
    });
    it.each(seeds)('shows the old graph or the new, and resumes to the new (seed %i)', (seed) =>
      round(store(), seed, tally),
    );
  });
}
