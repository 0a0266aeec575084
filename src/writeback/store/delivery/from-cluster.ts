import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Compute } from '../../../compute/compute.js';
import type { Executors, StagedSnapshot } from '../../../compute/executors.js';
import type { Job } from '../../../jobs/job.js';
import { filter } from '../../../relation/build.js';
import { noQuads } from '../../../relation/quads/quad-selects.js';
import { hasBlankNode, type QuadSummary, type Quads } from '../../../relation/quads/quads.js';
import type { Relation } from '../../../relation/relation.js';
import { commitSnapshot, quadsFolder, type Snapshot } from '../../../snapshot/snapshot.js';
import type { Removal } from '../../removal.js';
import type { SparqlStore } from '../../target.js';
import type { Write } from '../../write.js';
import { StoreClient } from '../store-client.js';
import type { RemoteQuads, WriteState } from '../store-write.js';
import { deliverSnapshot } from './commit-to-store.js';
import { postingTo } from './post-from-cluster.js';
import type { StorePoint } from './store-point.js';

/** Its own `snapshot` has only the quads with blank nodes. */
export interface ClusterPoint extends StorePoint {
  /** Absent once it has been removed. */
  readonly staged?: StagedSnapshot;
}

export async function executorsCanLogIn(job: Job, target: SparqlStore): Promise<boolean> {
  return !(await new StoreClient(target, { signal: job.signal }).usesDigest());
}

/** The executors write a snapshot and post it to staging graphs. The client sends the blank nodes, and swaps. */
export async function deliverFromCluster(
  job: Job,
  engine: Compute,
  executors: Executors,
  quads: Quads,
  target: SparqlStore,
  write: Write,
): Promise<Removal & { triples: number; marker: string }> {
  const { staged, summary } = await executors.stage(quads);
  const blank = await blankSnapshot(job, engine, executors.quadsOf(staged), summary);
  return {
    triples: summary.quads,
    ...(await deliverStaged(job, engine, executors, { staged, summary, blank }, target, write)),
  };
}

async function blankSnapshot(
  job: Job,
  engine: Compute,
  quads: Relation,
  { blankQuads }: QuadSummary,
): Promise<Snapshot> {
  const folder = join(job.spool, `blank-${randomUUID()}`);
  if (blankQuads > 0) return engine.snapshot({ relation: filter(quads, hasBlankNode) }, folder);
  await (await engine.local()).writeParquet(noQuads, quadsFolder(folder));
  return commitSnapshot(folder, { quads: 0, blankQuads: 0, graphs: {} });
}

/** Also finishes a write that was resumed, from its `state`. */
export async function deliverStaged(
  job: Job,
  engine: Compute,
  executors: Executors,
  {
    staged,
    summary,
    blank,
  }: { readonly staged: StagedSnapshot; readonly summary: QuadSummary; readonly blank: Snapshot },
  target: SparqlStore,
  write: Write,
  state?: WriteState,
): Promise<Removal & { marker: string }> {
  const relation = executors.quadsOf(staged);
  const remote: RemoteQuads = {
    summary,
    engine,
    quads: { relation, summary },
    async post(posts) {
      if (summary.quads === summary.blankQuads) return undefined;
      job.emit({ kind: 'phase', phase: 'sending' });
      const posting = await postingTo(target, staged, posts);
      const obstacle = await executors.tryPost(posting);
      if (!obstacle) return void (await executors.post(posting));
      const message = `The executors cannot post, so the client sends the quads. ${obstacle.message}`;
      job.emit({ kind: 'notice', message });
      return executors.fetch(staged, summary, join(job.spool, `snapshot-${randomUUID()}`));
    },
  };
  let latest: ClusterPoint | undefined;
  const remember: Job['remember'] = async (point) => {
    await job.remember(point);
    latest = point as ClusterPoint | undefined;
    executors.keepStaged(point !== undefined);
  };
  try {
    const point = { kind: 'cluster', staged };
    return await deliverSnapshot({ ...job, remember }, blank, target, write, {
      remote,
      point,
      state,
      engine: await engine.local(),
    });
  } catch (error) {
    if (job.signal.aborted && latest) {
      executors.keepStaged(false);
      await job.remember({ ...latest, staged: undefined });
    }
    throw error;
  }
}
