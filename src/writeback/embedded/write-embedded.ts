import { createHash, randomUUID } from 'node:crypto';
import { summarize } from '../../compute/write-snapshot.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { Engine } from '../../sql/engine.js';
import { relabelled } from '../../sql/quad-selects.js';
import type { QuadSummary, Quads } from '../../sql/quads.js';
import { refuseEmptyReplace } from '../refuse-empty-replace.js';
import type { Write } from '../write.js';
import { changeStore, writeSegment } from './change-store.js';
import { compact } from './compact.js';
import { type Contents, graphSizes, keepGraphs, selectSegments } from './contents.js';

export interface EmbeddedOptions {
  /** Scopes blank nodes, so that a job which is resumed after its commit adds nothing twice. Default: a new scope. */
  readonly job?: string;
  readonly signal?: AbortSignal;
}

type Counted = Quads & { readonly summary: QuadSummary };

/** Adds a set of quads to the embedded store in `folder`, or replaces graphs by it, atomically. Gives its size. */
export async function writeEmbedded(
  engine: Engine,
  quads: Quads,
  folder: string,
  write: Write,
  { job = randomUUID(), signal }: EmbeddedOptions = {},
): Promise<number> {
  const { select, summary } = scopeBlankNodes(
    { ...quads, summary: quads.summary ?? (await summarize(engine, quads.select)) },
    job,
  );
  refuseEmptyReplace(write, summary.quads);
  const touched = Object.keys(summary.graphs);
  const change = async (before: Contents): Promise<Contents> => {
    const kept = write.mode === 'replace' ? clear(before, write, touched) : before;
    const shared = keepGraphs(kept, (graph) => graph in summary.graphs).segments;
    const fresh: Quads =
      shared.length === 0
        ? { select, summary }
        : { select: `SELECT * FROM (${select}) ANTI JOIN (${selectSegments(folder, shared)}) USING (s, p, o, g)` };
    const added = await writeSegment(engine, folder, fresh, touched.length);
    const filled = graphSizes(shared);
    const claimed = touched.filter((graph) => !filled[graph]).map((graph) => [graph, write.owner]);
    return {
      segments: await compact(engine, folder, [...kept.segments, ...added], touched),
      owners: { ...kept.owners, ...Object.fromEntries(claimed) },
    };
  };
  await changeStore(folder, change, signal);
  return summary.quads;
}

/** Removes these graphs, given as `g` terms, atomically. It reads no quads. */
export function dropEmbeddedGraphs(folder: string, graphs: readonly string[], signal?: AbortSignal): Promise<void> {
  const dropped = new Set(graphs);
  return changeStore(folder, async (contents) => keepGraphs(contents, (graph) => !dropped.has(graph)), signal);
}

function clear(contents: Contents, write: Write, touched: readonly string[]): Contents {
  const named = new Set(write.graphs);
  const kept = keepGraphs(contents, (graph) => !named.has(graph) && contents.owners[graph] !== write.owner);
  const sizes = graphSizes(kept.segments);
  const foreign = touched.find((graph) => sizes[graph]);
  if (foreign === undefined) return kept;
  const graph = foreign ? `the graph ${foreign}` : 'the default graph';
  throw new QuadrilleError('foreign-graph', `The data names ${graph}, which holds quads that this job did not write.`, {
    hint: 'Drop that graph first, or leave out --remove-all to add to it. Nothing was changed.',
  });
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
