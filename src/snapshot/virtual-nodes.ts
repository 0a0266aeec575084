import type { Sql } from '../relation/dialect.js';

export const virtualNodes = 4096;

/**
 * A subject's virtual node, in DuckDB: the first three hexadecimal digits of the MD5 of its N-Triples text. Stored
 * partitions and shard tables depend on it, so it never changes.
 */
export const virtualNode: Sql = "CAST('0x' || substr(md5(s), 1, 3) AS INTEGER)";

/** Each partition is a range of virtual nodes. */
export const partitionOf = (partitions: number): Sql =>
  partitions === 1 ? '0' : `${virtualNode} * ${partitions} // ${virtualNodes}`;
