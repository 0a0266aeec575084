import { basename, join } from 'node:path';
import type { Sql } from '../../relation/dialect.js';
import { duckdb } from '../../relation/duckdb-dialect.js';
import { noQuads } from '../../relation/quads/quad-selects.js';
import { quadsFolder, type Snapshot } from '../../snapshot/snapshot.js';
import { type Sizes, sumSizes, totalOf } from '../sizes.js';
import type { Assignment } from './assign-nodes.js';

/** Quads that a store was sent and still holds. */
export interface Holding {
  /** A folder among the target's snapshots. */
  readonly snapshot: string;
  /** Its other graphs have been replaced since. */
  readonly graphs: Sizes;
}

export interface Shard extends Assignment {
  /** No quad is in two of them. */
  readonly holds: readonly Holding[];
}

export const holdingsOf = ({ folder, manifest }: Snapshot): Holding[] =>
  manifest.quads === 0 ? [] : [{ snapshot: basename(folder), graphs: manifest.graphs }];

export const keepGraphs = (holds: readonly Holding[], keeps: (graph: string) => boolean): Holding[] =>
  holds.flatMap(({ snapshot, graphs }) => {
    const left = Object.entries(graphs).filter(([graph]) => keeps(graph));
    return left.length === 0 ? [] : [{ snapshot, graphs: Object.fromEntries(left) }];
  });

export const heldSizes = (holds: readonly Pick<Holding, 'graphs'>[]): Sizes =>
  sumSizes(holds.map(({ graphs }) => graphs));

export const heldTriples = (holds: readonly Holding[]): number => totalOf(heldSizes(holds));

export function heldQuads(holds: readonly Holding[], parent: string): Sql {
  const byGraphs = new Map<Sql, string[]>();
  for (const { snapshot, graphs } of holds) {
    const list = Object.keys(graphs).sort().map(duckdb.text).join(', ');
    byGraphs.set(list, [...(byGraphs.get(list) ?? []), quadsFolder(join(parent, snapshot))]);
  }
  const selects = [...byGraphs].map(
    ([list, folders]) => `SELECT s, p, o, g FROM ${duckdb.parquet(folders)} WHERE g IN (${list})`,
  );
  return selects.join(' UNION ALL ') || noQuads;
}
