import { basename, dirname, join } from 'node:path';
import { groupBy } from '../../collections/group-by.js';
import { difference, filter } from '../../relation/build.js';
import { duckdb } from '../../relation/duckdb-dialect.js';
import { allQuads, parquetQuads } from '../../relation/quads/quad-relations.js';
import { quad } from '../../relation/quads/quads.js';
import type { Relation } from '../../relation/relation.js';
import { expr, type Scalar, sqlOf } from '../../relation/scalar.js';
import type { Snapshot } from '../../snapshot/snapshot.js';
import { quadsFolder } from '../../snapshot/snapshot.js';
import type { RowsByGraph } from '../mapping-rows.js';
import type { Sizes } from '../sizes.js';
import { sumSizes, totalOf } from '../sizes.js';

/** A snapshot that never changes. */
export interface Segment {
  /** The name of its folder. */
  readonly id: string;
  /** How many quads its files hold, with those of graphs that were cleared since. A shard table does not keep it. */
  readonly written?: number;
  /** The size of each graph that still counts. */
  readonly graphs: Sizes;
}

/** Graphs kept as snapshots: an embedded store, what a sharded target was sent, or a cache's baseline. */
export interface SegmentSet {
  /** The segments' folders are in it. */
  readonly folder: string;
  /** No quad is in two of them. */
  readonly segments: readonly Segment[];
  /** For each graph, the mark of the job that last filled it from empty. */
  readonly owners?: Readonly<Record<string, string>>;
  readonly rows?: RowsByGraph;
}

/** An empty snapshot makes an empty set. */
export const snapshotSet = ({ folder, manifest: { quads, graphs } }: Snapshot): SegmentSet => ({
  folder: dirname(folder),
  segments: quads > 0 ? [{ id: basename(folder), written: quads, graphs }] : [],
});

/** `first`, with the segments of other sets in its folder. */
export const joinSets = (first: SegmentSet, ...others: readonly SegmentSet[]): SegmentSet => ({
  ...first,
  segments: [first, ...others].flatMap(({ segments }) => segments),
});

export const liveQuads = ({ graphs }: Segment): number => totalOf(graphs);

export const graphSizes = ({ segments }: SegmentSet): Sizes => sumSizes(segments.map(({ graphs }) => graphs));

export const quadCount = (set: SegmentSet): number => totalOf(graphSizes(set));

export function keepGraphs(set: SegmentSet, keeps: (graph: string) => boolean): SegmentSet {
  const kept = <Value>(record: Readonly<Record<string, Value>> = {}): Record<string, Value> =>
    Object.fromEntries(Object.entries(record).filter(([graph]) => keeps(graph)));
  const segments = set.segments.map((segment) => ({ ...segment, graphs: kept(segment.graphs) }));
  return {
    folder: set.folder,
    segments: segments.filter((segment) => liveQuads(segment) > 0),
    owners: kept(set.owners),
    rows: kept(set.rows),
  };
}

export function onlyGraphs(set: SegmentSet, graphs: Iterable<string>): SegmentSet {
  const wanted = new Set(graphs);
  return keepGraphs(set, (graph) => wanted.has(graph));
}

/** For local compute. It opens only the files of these segments, and those that need the same filter in one scan. */
export function segmentQuads({ folder, segments }: SegmentSet): Relation {
  const isLive = (segment: Segment): Scalar =>
    liveQuads(segment) === segment.written
      ? 'true'
      : expr`${quad.g} IN (${Object.keys(segment.graphs).sort().map(duckdb.text)})`;
  const scans = [...groupBy(segments, (segment) => sqlOf(isLive(segment))).values()].map((alike) =>
    filter(parquetQuads(alike.map(({ id }) => quadsFolder(join(folder, id)))), isLive(alike[0])),
  );
  return allQuads(scans);
}

/** Those of `quads` that the set does not hold. */
export const quadsNotIn = (quads: Relation, set: SegmentSet): Relation => difference(quads, segmentQuads(set));
