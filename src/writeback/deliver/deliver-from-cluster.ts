import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { localSnapshot, withLocalEngine, writeRuns } from '../../compute/local-quads.js';
import type { ComputeOrigin } from '../../compute/spark/session.js';
import type { SparkEngine } from '../../compute/spark/spark-engine.js';
import { summarize } from '../../compute/write-snapshot.js';
import type { Job } from '../../jobs/job.js';
import { duckdb } from '../../relation/duckdb-dialect.js';
import { hasBlankNode, type QuadSummary, type Quads } from '../../relation/quads/quads.js';
import { commitSnapshot, quadsFolder, type Snapshot } from '../../snapshot/snapshot.js';
import type { Removal } from '../removal.js';
import { StoreClient } from '../store/store-client.js';
import type { RemoteQuads, WriteState } from '../store/store-write.js';
import type { StoreTarget } from '../target.js';
import type { Write } from '../write.js';
import { deliverSnapshot } from './deliver-snapshot.js';
import { postFromCluster, tryPosting } from './post-from-cluster.js';
import type { StorePoint } from './store-point.js';

/** A snapshot on a cluster's staging storage. The journal holds its manifest. */
export interface StagedSnapshot extends ComputeOrigin {
  readonly folder: string;
}

/** Its own `snapshot` has only the quads with blank nodes. */
export interface ClusterPoint extends StorePoint {
  /** Absent once it has been removed. */
  readonly staged?: StagedSnapshot;
}

export async function executorsCanPost(job: Job, engine: SparkEngine, target: StoreTarget): Promise<boolean> {
  if (!engine.hasStaging || engine.postingTasks === 0 || !engine.canMean(target.endpoints.graphStore)) return false;
  return !(await new StoreClient(target, { signal: job.signal }).usesDigest());
}

/** The executors write a snapshot and post it to staging graphs. The client sends the blank nodes, and swaps. */
export async function deliverFromCluster(
  job: Job,
  engine: SparkEngine,
  quads: Quads,
  target: StoreTarget,
  write: Write,
): Promise<Removal & { triples: number; marker: string }> {
  const staged = { ...engine.origin, folder: `${engine.workDir}/snapshot-${randomUUID()}` };
  await writeRuns(engine, quads, quadsFolder(staged.folder));
  const select = stagedSelect(engine, staged);
  const summary = quads.summary ?? (await summarize(engine, select));
  const blank = await blankSnapshot(job, engine, select, summary);
  return { triples: summary.quads, ...(await deliverStaged(job, engine, { staged, summary, blank }, target, write)) };
}

const stagedSelect = ({ dialect }: SparkEngine, { folder }: StagedSnapshot): string =>
  `SELECT s, p, o, g FROM ${dialect.parquet([quadsFolder(folder)])} AS staged`;

async function blankSnapshot(
  job: Job,
  engine: SparkEngine,
  select: string,
  { blankQuads }: QuadSummary,
): Promise<Snapshot> {
  const folder = join(job.spool, `blank-${randomUUID()}`);
  if (blankQuads > 0) return localSnapshot(job, engine, { select: `${select} WHERE ${hasBlankNode}` }, folder);
  const none = ['s', 'p', 'o', 'g'].map((term) => `CAST(NULL AS ${duckdb.textType}) AS ${term}`).join(', ');
  await withLocalEngine(job, (local) => local.writeParquet(`SELECT ${none} LIMIT 0`, quadsFolder(folder)));
  return commitSnapshot(folder, { quads: 0, blankQuads: 0, graphs: {} });
}

/** Also finishes a write that was resumed, from its `state`. */
export async function deliverStaged(
  job: Job,
  engine: SparkEngine,
  {
    staged,
    summary,
    blank,
  }: { readonly staged: StagedSnapshot; readonly summary: QuadSummary; readonly blank: Snapshot },
  target: StoreTarget,
  write: Write,
  state?: WriteState,
): Promise<Removal & { marker: string }> {
  const select = stagedSelect(engine, staged);
  const remote: RemoteQuads = {
    summary,
    engine,
    quads: { select, summary },
    async post(posts) {
      if (summary.quads === summary.blankQuads) return undefined;
      job.emit({ kind: 'phase', phase: 'sending' });
      const posting = { engine, quads: select, target, posts };
      const obstacle = await tryPosting(posting);
      if (!obstacle) return void (await postFromCluster(posting));
      engine.notice(`The executors cannot post, so the client sends the quads. ${obstacle.message}`);
      const folder = join(job.spool, `snapshot-${randomUUID()}`);
      await engine.download(quadsFolder(staged.folder), quadsFolder(folder));
      return commitSnapshot(folder, summary);
    },
  };
  let latest: ClusterPoint | undefined;
  const remember: Job['remember'] = async (point) => {
    await job.remember(point);
    latest = point as ClusterPoint | undefined;
    engine.keepsStaging = point !== undefined;
  };
  try {
    const point = { kind: 'cluster', staged };
    return await deliverSnapshot({ ...job, remember }, blank, target, write, { remote, point, state });
  } catch (error) {
    if (job.signal.aborted && latest) {
      engine.keepsStaging = false;
      await job.remember({ ...latest, staged: undefined });
    }
    throw error;
  }
}
