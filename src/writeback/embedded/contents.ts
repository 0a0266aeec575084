import { join } from 'node:path';
import type { Turn } from '../../files/lock.js';
import { readVersioned } from '../../files/read-versioned.js';
import { unionAll } from '../../relation/conditions.js';
import type { Sql } from '../../relation/dialect.js';
import { duckdb } from '../../relation/duckdb-dialect.js';
import { noQuads } from '../../relation/quads/quad-selects.js';
import { quadsFolder } from '../../snapshot/snapshot.js';
import type { RowsByGraph } from '../mapping-rows.js';
import { type Sizes, sumSizes, totalOf } from '../sizes.js';

const storeVersion = 1;

/** A snapshot that never changes. No quad is in two segments. */
export interface Segment {
  readonly id: string;
  /** How many quads its files hold, with those of graphs that were cleared since. */
  readonly written: number;
  /** The size of each graph that still counts, by its `g`. */
  readonly graphs: Readonly<Record<string, number>>;
}

/** One state of an embedded store. Renaming `store.json` into place is the only step that changes it. */
export interface Contents {
  readonly segments: readonly Segment[];
  /** For each graph, the `Write.owner` that last filled it from empty. */
  readonly owners: Readonly<Record<string, string>>;
  readonly rows?: RowsByGraph;
}

export const contentsFile = (folder: string): string => join(folder, 'store.json');

export const segmentsFolder = (folder: string): string => join(folder, 'segments');

export async function readContents(folder: string): Promise<Contents> {
  const stored = await readVersioned<Contents & { version: number }>(contentsFile(folder), storeVersion);
  return stored ?? { segments: [], owners: {} };
}

export function commitContents(turn: Turn, folder: string, { segments, owners, rows }: Contents): Promise<void> {
  return turn.write(contentsFile(folder), { version: storeVersion, segments, owners, rows });
}

export const liveQuads = ({ graphs }: Segment): number => totalOf(graphs);

export const graphSizes = (segments: readonly Segment[]): Sizes => sumSizes(segments.map(({ graphs }) => graphs));

const keepKeys = <Value>(record: Readonly<Record<string, Value>>, keeps: (key: string) => boolean) =>
  Object.fromEntries(Object.entries(record).filter(([key]) => keeps(key)));

export function keepGraphs({ segments, owners, rows = {} }: Contents, keeps: (graph: string) => boolean): Contents {
  return {
    segments: segments
      .map((segment) => ({ ...segment, graphs: keepKeys(segment.graphs, keeps) }))
      .filter((segment) => liveQuads(segment) > 0),
    owners: keepKeys(owners, keeps),
    rows: keepKeys(rows, keeps),
  };
}

/** Opens only the files of these segments. */
export function selectSegments(folder: string, segments: readonly Segment[]): Sql {
  const scan = (some: readonly Segment[]): Sql =>
    `SELECT s, p, o, g FROM ${duckdb.parquet(some.map(({ id }) => quadsFolder(join(segmentsFolder(folder), id))))}`;
  const whole = segments.filter((segment) => liveQuads(segment) === segment.written);
  const selects = segments
    .filter((segment) => liveQuads(segment) < segment.written)
    .map((segment) => `${scan([segment])} WHERE g IN (${Object.keys(segment.graphs).map(duckdb.text).join(', ')})`);
  if (whole.length > 0) selects.push(scan(whole));
  return unionAll(selects) || noQuads;
}
