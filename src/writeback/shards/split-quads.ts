import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { LocalEngine } from '../../compute/compute.js';
import { summarize } from '../../compute/summarize.js';
import { project } from '../../relation/build.js';
import { noQuads, parquetQuads } from '../../relation/quads/quad-relations.js';
import { quad } from '../../relation/quads/quads.js';
import type { Relation } from '../../relation/relation.js';
import { commitSnapshot, quadsFolder, type Snapshot } from '../../snapshot/snapshot.js';
import { newSnapshot } from '../segments/segment-files.js';
import { type Assignment, shardOfSubject } from './assign-nodes.js';

/** Cuts a set of quads into a snapshot for each shard, under `parent`, in one pass. */
export async function splitQuads(
  engine: LocalEngine,
  quads: Relation,
  shards: readonly Assignment[],
  parent: string,
): Promise<Snapshot[]> {
  const cut = join(parent, randomUUID());
  await mkdir(cut, { recursive: true, mode: 0o700 });
  await engine.copy(
    project(quads, { ...quad, shard: shardOfSubject(shards) }),
    cut,
    "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, ROW_GROUP_SIZE_BYTES '32MB', PARTITION_BY (shard), OVERWRITE",
  );
  const adopt = async (files: string): Promise<Snapshot> => {
    if (!existsSync(files)) return newSnapshot(engine, { relation: noQuads }, parent);
    const folder = join(parent, randomUUID());
    await mkdir(folder, { mode: 0o700 });
    await rename(files, quadsFolder(folder));
    return commitSnapshot(folder, await summarize(engine, parquetQuads([quadsFolder(folder)])));
  };
  const snapshots: Snapshot[] = [];
  for (const at of shards.keys()) snapshots.push(await adopt(join(cut, `shard=${at}`)));
  await rm(cut, { recursive: true });
  return snapshots;
}
