import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Compute, LocalEngine } from '../compute/compute.js';
import type { Job } from '../jobs/job.js';
import type { Prefixes } from '../rdf/vocabulary.js';
import type { Quads } from '../relation/quads/quads.js';
import { checkFileTarget, statIfPresent } from './file/check-file-target.js';
import { fileFormat } from './file/file-format.js';
import { writeFileTarget } from './file/write-file-target.js';
import type { Removal } from './removal.js';
import type { Sizes } from './sizes.js';
import type { StoreClient } from './store/store-client.js';
import type { SparqlStore, Target } from './target.js';
import type { Write } from './write.js';

export interface DeliverOptions {
  /** For Turtle and TriG files. */
  readonly prefixes?: Prefixes;
  /** The files that the job reads, none of which may be its target. */
  readonly inputs?: readonly string[];
  /** As in `FileTargetOptions`. */
  readonly onceRead?: () => void;
}

export interface Delivered extends Removal {
  readonly triples: number;
  /** Those of a SPARQL store, or of several. */
  readonly marker?: string;
  readonly sizes?: Sizes;
}

/** Refuses what can be refused before the source is read. */
export async function checkTarget(
  target: Target,
  write: Write,
  inputs: readonly string[] = [],
  signal?: AbortSignal,
): Promise<void> {
  if (target.kind === 'file') await checkFileTarget(target.path, write, inputs);
  if (target.kind === 'sharded') {
    await (await import('./shards/shard-stores.js')).refuseUnfinishedRebalance(target);
    await Promise.all(target.stores.map((store) => checkTarget(store, write, inputs, signal)));
  }
  if (target.kind !== 'store') return;
  (await import('./store/refusals.js')).refuseBadGraphs(write.graphs);
  await (await import('./store/check-write-access.js')).checkBeforeJob(await clientOf(target, signal));
}

const clientOf = async (target: SparqlStore, signal?: AbortSignal): Promise<StoreClient> =>
  new (await import('./store/store-client.js')).StoreClient(target, { signal });

/** The target's own namespaces, where it has any. */
export async function targetPrefixes(target: Target): Promise<Prefixes> {
  if (target.kind === 'sharded') return Object.assign({}, ...(await Promise.all(target.stores.map(targetPrefixes))));
  if (target.kind !== 'store') return {};
  return (await import('./store/namespaces.js')).storeNamespaces(await clientOf(target));
}

/** Puts quads in a target, under the write promise. */
export async function deliver(
  job: Job,
  engine: Compute,
  quads: Quads,
  target: Target,
  write: Write,
  { prefixes, inputs = [], onceRead }: DeliverOptions = {},
): Promise<Delivered> {
  const { name, signal } = job;
  job.emit({ kind: 'phase', phase: 'writing' });
  if (target.kind === 'sharded') {
    return (await import('./shards/write-shards.js')).deliverToShards(job, engine, quads, target, write);
  }
  if (target.kind === 'store' && engine.executors?.canPost(target.endpoints.graphStore)) {
    const { deliverFromCluster, executorsCanLogIn } = await import('./store/delivery/from-cluster.js');
    if (await executorsCanLogIn(job, target))
      return deliverFromCluster(job, engine, engine.executors, quads, target, write);
  }
  if (target.kind === 'store') {
    const { deliverSnapshot } = await import('./store/delivery/commit-to-store.js');
    const snapshot = await engine.snapshot(quads, join(job.spool, `snapshot-${randomUUID()}`));
    return {
      triples: snapshot.manifest.quads,
      ...(await deliverSnapshot(job, snapshot, target, write, { engine: await engine.local() })),
    };
  }
  const isLines = target.kind === 'stdout' || (target.kind === 'file' && !fileFormat(target.path).usesPrefixes);
  const put = async (local: LocalEngine, fetched: Quads): Promise<Delivered> => {
    if (target.kind === 'stdout') return { triples: await writeFileTarget(local, fetched, '-', { signal, onceRead }) };
    if (target.kind === 'embedded') {
      const { writeEmbedded } = await import('./embedded/write-embedded.js');
      const onNotice = (message: string): void => job.emit({ kind: 'notice', message });
      return writeEmbedded(local, fetched, target.folder, write, { job: name, signal, onNotice, within: job.turn });
    }
    await checkFileTarget(target.path, write, inputs);
    const removal = write.mode === 'replace' && { removed: (await statIfPresent(target.path))?.size ? null : 0 };
    return {
      triples: await writeFileTarget(local, fetched, target.path, { prefixes, signal, write, onceRead }),
      ...removal,
    };
  };
  return put(await engine.local(), await engine.fetchQuads(quads, isLines ? 'lines' : 'relation'));
}
