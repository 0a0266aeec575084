import type { Engine } from '../../compute/engine.js';
import { distinct, filter, pick } from '../../relation/build.js';
import { quad } from '../../relation/quads/quads.js';
import { expr } from '../../relation/scalar.js';
import { graphsToClear, refuseForeignGraph } from '../graphs-to-clear.js';
import { ownerMark } from '../lineage.js';
import { rowsToKeep } from '../mapping-rows.js';
import type { Statements } from '../owned-graphs.js';
import type { Held } from '../refuse-shrink.js';
import type { Write } from '../write.js';
import type { SegmentSet } from './segment-set.js';
import { graphSizes, keepGraphs, onlyGraphs, segmentQuads } from './segment-set.js';

/** A set, as a write parts it. */
export interface Parted {
  /** The graphs that the write clears, whether or not they hold anything. */
  readonly graphs: ReadonlySet<string>;
  readonly cleared: SegmentSet;
  /** What the write's segments join. Its owners and rows are already those after the write. */
  readonly kept: SegmentSet;
}

/** Applies the rule for what a replace clears. `written` are the graphs that the write has quads for. */
export async function partForWrite(
  engine: Engine,
  set: SegmentSet,
  write: Write,
  written: readonly string[],
  onNotice?: (message: string) => void,
): Promise<Parted> {
  const { graphs, notice } = await graphsToClear(write, written, async () => ({
    key: write.owner,
    marks: set.owners ?? {},
    holding: (some, statements) => graphsHolding(engine, onlyGraphs(set, some), statements),
  }));
  if (notice) onNotice?.(notice);
  const kept = keepGraphs(set, (graph) => !graphs.has(graph));
  const sizes = graphSizes(kept);
  refuseForeignGraph(
    write,
    written.filter((graph) => sizes[graph]),
    graphs,
  );
  const whole = written.filter((graph) => !sizes[graph]);
  const mark = ownerMark(write.owner, write.lineage);
  const owners = { ...kept.owners, ...Object.fromEntries(whole.map((graph) => [graph, mark])) };
  const rows = { ...kept.rows, ...rowsToKeep(write, whole) };
  return { graphs, cleared: onlyGraphs(set, graphs), kept: { ...kept, owners, rows } };
}

/** What the guard against broken exports is told of a set. */
export const heldIn = (set: SegmentSet): Held => ({ sizes: graphSizes(set), rows: Object.values(set.rows ?? {}) });

async function graphsHolding(engine: Engine, set: SegmentSet, statements?: Statements): Promise<string[]> {
  if (!statements) return Object.entries(graphSizes(set)).flatMap(([graph, size]) => (size > 0 ? graph : []));
  if (set.segments.length === 0) return [];
  const { predicates, objects } = statements;
  const { text } = engine.dialect;
  const among = expr`${quad.p} IN (${predicates.map(text)}) AND ${objects ? expr`${quad.o} IN (${objects.map(text)})` : 'true'}`;
  return (await engine.query(distinct(pick(filter(segmentQuads(set), among), ['g'])))).map(({ g }) => g ?? '');
}
