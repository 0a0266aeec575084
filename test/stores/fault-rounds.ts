import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import * as quadrille from '../../src/index.js';
import type { Round } from './fault-run.js';
import { newGraph, people } from './people.js';

/** An import over an earlier one. `db` is a store's URL or a registered name. */
async function importRound(round: Round, db: string, { blank, batched }: { blank: boolean; batched: boolean }) {
  const { home, chance } = round;
  const [removeAll, twoGraphs, wasEmpty] = [0.7, 0.3, 0.2].map(chance);
  const namedGraph = newGraph();
  const graphs = twoGraphs ? [newGraph(), newGraph()] : undefined;

  // Both jobs have the same files, so the second may replace the graphs that the first one's data named.
  const before = people({ rows: 60, graphs }, namedGraph);
  const after = people({ rows: 80, version: 'v2', blank, graphs }, namedGraph);
  if (!wasEmpty) await quadrille.importVirtualGraph(db, before.files, { home, namedGraph });
  const { files } = before;
  for (const [at, file] of files.entries()) copyFileSync(after.files[at], file);
  const old = wasEmpty ? '' : before.quads;
  const earlier = (await quadrille.listJobs({ home })).map(({ name }) => name);
  const ownJob = async () => (await quadrille.listJobs({ home })).find(({ name }) => !earlier.includes(name));

  await round.underFaults(graphs ?? [namedGraph], old, removeAll ? after.quads : old + after.quads, async (isOld) => {
    const flags = [
      '-g',
      namedGraph,
      ...(removeAll ? ['--remove-all'] : []),
      ...(batched ? ['--batch-size', '8KB'] : []),
    ];
    await round.runAndKill(['virtual', 'import', db, ...flags, '--retries', '20', ...files], batched ? 64 : 48);
    let job = await ownJob();
    if (job?.resumable && chance(0.25)) {
      await round.runAndKill(['job', 'resume', job.name, '--retries', '20'], 30);
      job = await ownJob();
    }
    if (job?.resumable) {
      round.count('resumes');
      await quadrille.resumeJob(job.name, { home, retries: 20 });
    } else if (job?.state !== 'done' && (await isOld())) {
      round.count('killed before the snapshot');
      const batchBytes = batched ? 8000 : undefined;
      await quadrille.importVirtualGraph(db, files, { home, namedGraph, removeAll, batchBytes, retries: 20 });
    }
  });
}

/** Registers the round's stores. Gives the name of the one, or of a target that is sharded over several. */
async function register({ urls, home }: Round, batched: boolean) {
  const shards = urls.map((_, at) => `store${at}`);
  for (const [at, name] of shards.entries())
    await quadrille.addTarget(name, urls[at], { home, retries: 20, batchBytes: batched ? 8000 : undefined });
  if (shards.length === 1) return shards[0];
  await quadrille.addTarget('big', undefined, { home, shards });
  return 'big';
}

/** A refresh after rows came and went, or after the mapping changed. The next refresh has to mend a killed one. */
async function refreshRound(round: Round) {
  const { home, chance } = round;
  const [batched, remapped, blank] = [0.5, 0.3, 0.5].map(chance);
  const cache = newGraph().replace(/^.*\//, 'cache://people-');
  const before = people({ rows: 60 }, cache);
  const after = people(
    { rows: 80, ...(remapped && { version: 'v2', blank: blank && round.urls.length === 1 }) },
    cache,
  );
  await quadrille.addVirtualGraph(before.files, { home, name: 'people' });
  await quadrille.createCache(cache, { home, graph: 'virtual://people', target: await register(round, batched) });
  if (remapped) await quadrille.addVirtualGraph(after.files, { home, name: 'people', overwrite: true });
  else writeFileSync(before.files[1], readFileSync(after.files[1], 'utf8').replace(/^\d,.*\n/gm, ''));
  const fresh = remapped ? after.quads : after.quads.replace(/^<\S+\/person\/\d> .*\n/gm, '');

  await round.underFaults([cache], before.quads, fresh, async () => {
    await round.runAndKill(['cache', 'refresh', cache], 64);
    if (chance(0.25)) await round.runAndKill(['cache', 'refresh', cache], 64);
    round.count(`next refresh: ${(await quadrille.refreshCache(cache, { home })).mode}`);
  });
}

const plainImport = (round: Round) =>
  importRound(round, round.urls[0], { blank: round.chance(0.5), batched: round.chance(0.5) });

const shardedImport = async (round: Round) =>
  importRound(round, await register(round, false), { blank: false, batched: round.chance(0.5) });

/** The seeds go through these in turn. */
export const rounds = [
  { name: 'a sharded refresh', stores: 2, play: refreshRound },
  { name: 'an import', stores: 1, play: plainImport },
  { name: 'a refresh', stores: 1, play: refreshRound },
  { name: 'a sharded import', stores: 2, play: shardedImport },
  { name: 'an import', stores: 1, play: plainImport },
];
