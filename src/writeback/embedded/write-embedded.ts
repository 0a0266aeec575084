import { createHash, randomUUID } from 'node:crypto';
import type { Compute } from '../../compute/compute.js';
import { summarize } from '../../compute/summarize.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { LockOptions } from '../../files/lock.js';
import { relabelled } from '../../relation/quads/quad-selects.js';
import type { QuadSummary, Quads } from '../../relation/quads/quads.js';
import { ownerMark } from '../lineage.js';
import { rowsToKeep } from '../mapping-rows.js';
import { graphsHolding, ownedGraphs } from '../owned-graphs.js';
import { refuseShrink } from '../refuse-shrink.js';
import { type Removal, removalByQuads } from '../removal.js';
import { graphName } from '../sizes.js';
import type { Write } from '../write.js';
import { changeStore, writeSegment } from './change-store.js';
import { compact } from './compact.js';
import { type Contents, graphSizes, keepGraphs, type Segment, selectSegments } from './contents.js';

export interface EmbeddedOptions extends LockOptions {
  /** Scopes blank nodes, so that a job which is resumed after its commit adds nothing twice. Default: a new scope. */
  readonly job?: string;
  readonly onNotice?: (message: string) => void;
}

type Counted = Quads & { readonly summary: QuadSummary };

/** Adds a set of quads to the embedded store in `folder`, or replaces graphs by it, atomically. */
export async function writeEmbedded(
  engine: Compute,
  quads: Quads,
  folder: string,
  write: Write,
  { job = randomUUID(), onNotice, ...lock }: EmbeddedOptions = {},
): Promise<Removal & { triples: number }> {
  const { select, summary } = scopeBlankNodes(
    { ...quads, summary: quads.summary ?? (await summarize(engine, quads.select)) },
    job,
  );
  let removal: Removal = {};
  const touched = Object.keys(summary.graphs);
  const mark = ownerMark(write.owner, write.lineage);
  const owned = async (contents: Contents): Promise<readonly string[]> => {
    const { graphs, notice } = await ownedGraphs(write, touched, {
      key: write.owner,
      marks: contents.owners,
      holding: (some, predicates) =>
        graphsHolding(engine, selectSegments(folder, keepGraphs(contents, isAmong(some)).segments), predicates),
    });
    if (notice) onNotice?.(notice);
    return graphs;
  };
  const change = async (before: Contents): Promise<Contents> => {
    const { kept, cleared } =
      write.mode === 'replace' ? clear(before, write, summary, await owned(before)) : { kept: before };
    const shared = keepGraphs(kept, (graph) => graph in summary.graphs).segments;
    const fresh: Quads =
      shared.length === 0
        ? { select, summary }
        : { select: `SELECT * FROM (${select}) ANTI JOIN (${selectSegments(folder, shared)}) USING (s, p, o, g)` };
    const added = await writeSegment(engine, folder, fresh, touched.length);
    const side = (segments: readonly Segment[]) => ({
      sizes: graphSizes(segments),
      select: selectSegments(folder, segments),
    });
    if (cleared) removal = await removalByQuads(engine, side(cleared), side(added));
    const filled = graphSizes(shared);
    const whole = touched.filter((graph) => !filled[graph]);
    return {
      segments: await compact(engine, folder, [...kept.segments, ...added], touched),
      owners: {
        ...kept.owners,
        ...Object.fromEntries(whole.map((graph) => [graph, mark])),
      },
      rows: { ...kept.rows, ...rowsToKeep(write, whole) },
    };
  };
  await changeStore(folder, change, lock);
  return { triples: summary.quads, ...removal };
}

/** Removes these graphs, given as `g` terms, atomically. It reads no quads. */
export function dropEmbeddedGraphs(folder: string, graphs: readonly string[], lock?: LockOptions): Promise<void> {
  const dropped = new Set(graphs);
  return changeStore(folder, async (contents) => keepGraphs(contents, (graph) => !dropped.has(graph)), lock);
}

function isAmong(graphs: readonly string[]): (graph: string) => boolean {
  const set = new Set(graphs);
  return (graph) => set.has(graph);
}

/** Parts what a replace keeps from what it clears, or refuses it. */
function clear(
  contents: Contents,
  write: Write,
  { graphs }: QuadSummary,
  owned: readonly string[],
): { kept: Contents; cleared?: readonly Segment[] } {
  const clears = isAmong([...write.graphs, ...owned]);
  const kept = keepGraphs(contents, (graph) => !clears(graph));
  const sizes = graphSizes(kept.segments);
  const foreign = Object.keys(graphs).find((graph) => sizes[graph]);
  if (foreign !== undefined) {
    const message = `The data names ${graphName(foreign)}, which holds quads that this job did not write.`;
    throw new QuadrilleError('foreign-graph', message, {
      hint: 'Drop that graph first, or leave out --remove-all to add to it. Nothing was changed.',
    });
  }
  const { segments, rows = {} } = keepGraphs(contents, clears);
  refuseShrink(write, graphs, { sizes: graphSizes(segments), rows: Object.values(rows) });
  return { kept, cleared: segments };
}

/** Labels are the same from one job to the next, and the nodes are not. */
function scopeBlankNodes(quads: Counted, job: string): Counted {
  if (quads.summary.blankQuads === 0) return quads;
  const scope = `j${createHash('sha256').update(job).digest('hex').slice(0, 16)}`;
  const graphs = Object.entries(quads.summary.graphs).map(([graph, size]) => [
    graph.replace(/^_:/, `_:${scope}`),
    size,
  ]);
  return {
    select: relabelled(quads.select, `'${scope}'`),
    summary: { ...quads.summary, graphs: Object.fromEntries(graphs) },
  };
}
