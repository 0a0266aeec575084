import { mkdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { LocalEngine } from '../compute/compute.js';
import type { ErrorPolicy } from '../options/graphs.js';
import { tolerance } from '../options/graphs.js';
import { project } from '../relation/build.js';
import { noQuads, parquetQuads } from '../relation/quads/quad-relations.js';
import { quad } from '../relation/quads/quads.js';
import type { Relation } from '../relation/relation.js';
import { partitionOf } from '../snapshot/virtual-nodes.js';
import { optionsIn } from './option-keys.js';
import type { MadeUnit, Step } from './workflow.js';

export type ShardingStep = Step<'parse' | 'materialize' | 'pipe'>;

/** Writes quads, repeats and all, into `folder/quads/shard=N`. They are read once, so speed wins over size. Gives their number. */
export async function writeShards(
  local: LocalEngine,
  quads: Relation,
  folder: string,
  step: ShardingStep,
): Promise<number> {
  await mkdir(folder, { recursive: true });
  const rows = project(quads, { ...quad, shard: partitionOf(step.settings.partitions) });
  const format = `FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL -1, DICTIONARY_SIZE_LIMIT 1000,
    WRITE_BLOOM_FILTER false, ROW_GROUP_SIZE_BYTES '16MB', PARTITION_BY (shard), OVERWRITE`;
  return local.copy(rows, join(folder, 'quads'), format);
}

/** A unit's rejects stay beside its shards, so a rerun that skips it still has them. */
export const errorPolicy = ({ settings }: ShardingStep, folder: string): ErrorPolicy => ({
  ...optionsIn(tolerance, settings),
  rejects: join(folder, 'rejects.jsonl'),
});

export const quadFiles = (units: readonly MadeUnit[]): string[] =>
  units.flatMap(({ files }) => files.filter((file) => file.endsWith('.parquet')));

export const shardOf = (file: string): number => Number(basename(dirname(file)).slice('shard='.length));

/** The quads of the folders that hold these files. */
export const quadsIn = (files: readonly string[]): Relation =>
  files.length === 0 ? noQuads : parquetQuads([...new Set(files.map((file) => dirname(file)))]);
