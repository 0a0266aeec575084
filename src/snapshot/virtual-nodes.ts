import { quad } from '../relation/quads/quads.js';
import { expr, type Scalar } from '../relation/scalar.js';

export const virtualNodes = 4096;

/**
 * A subject's virtual node, in DuckDB: the first three hexadecimal digits of the MD5 of its N-Triples text. Stored
 * partitions and shard tables depend on it, so it never changes.
 */
export const virtualNode: Scalar = expr`CAST('0x' || substr(md5(${quad.s}), 1, 3) AS INTEGER)`;

/** Each partition is a range of virtual nodes. */
export const partitionOf = (partitions: number): Scalar =>
  partitions === 1 ? '0' : expr`${virtualNode} * ${partitions} // ${virtualNodes}`;
