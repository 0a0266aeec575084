import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Job } from '../jobs/job.js';
import { duckdb } from '../relation/duckdb-dialect.js';
import type { Quads } from '../relation/quads/quads.js';
import { commitSnapshot, quadsFolder, type Snapshot, snapshotQuads } from '../snapshot/snapshot.js';
import type { Engine } from './engine.js';
import { LocalEngine, openLocalEngine } from './local-engine.js';
import type { SparkEngine } from './spark/spark-engine.js';
import { summarize, writeSnapshot } from './write-snapshot.js';

export async function withLocalEngine<Result>(
  job: Job,
  use: (engine: LocalEngine) => Promise<Result>,
): Promise<Result> {
  const engine = await openLocalEngine({ workDir: job.spool, memoryLimit: job.memoryLimit, signal: job.signal });
  return use(engine).finally(() => engine.close());
}

/** Writes a snapshot into a folder on the client, whichever engine has the quads. */
export async function localSnapshot(job: Job, engine: Engine, quads: Quads, folder: string): Promise<Snapshot> {
  if (engine instanceof LocalEngine) return writeSnapshot(engine, quads, folder);
  await writeRuns(engine as SparkEngine, quads, quadsFolder(folder));
  const written = `SELECT * FROM ${duckdb.parquet([quadsFolder(folder)])}`;
  return commitSnapshot(folder, quads.summary ?? (await withLocalEngine(job, (local) => summarize(local, written))));
}

/**
 * Hands `use` the quads on a local engine: the job's own, or one over what the cluster sent. A caller that needs
 * only `lines`, where there are any, may get no `select`: they cost the cluster half as much.
 */
export async function withLocalQuads<Result>(
  job: Job,
  engine: Engine,
  quads: Quads,
  use: (engine: LocalEngine, quads: Quads) => Promise<Result>,
  needs: 'select' | 'lines' = 'select',
): Promise<Result> {
  if (engine instanceof LocalEngine) return use(engine, quads);
  const folder = join(job.spool, `fetched-${randomUUID()}`);
  try {
    if (needs === 'lines' && quads.lines && quads.summary && !(engine as SparkEngine).listsRuns) {
      await engine.writeParquet(quads.lines, folder);
      const fetched = { select: '', lines: `SELECT lines FROM ${duckdb.parquet([folder])}`, summary: quads.summary };
      return await withLocalEngine(job, (local) => use(local, fetched));
    }
    const snapshot = await localSnapshot(job, engine, quads, folder);
    return await withLocalEngine(job, (local) => use(local, snapshotQuads(snapshot, duckdb)));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Writes each mapping's quads in a run of its own, on a platform that lists runs. */
export async function writeRuns(engine: SparkEngine, quads: Quads, folder: string): Promise<void> {
  if (!engine.listsRuns || !quads.parts?.length) return engine.writeParquet(quads.select, folder);
  const isLater = ({ mapping }: { mapping: string }): number => Number(mapping !== engine.currentRun);
  for (const { mapping, select } of quads.parts.toSorted((left, right) => isLater(left) - isLater(right))) {
    await engine.beginRun(mapping);
    await engine.writeParquet(select, folder);
  }
}
