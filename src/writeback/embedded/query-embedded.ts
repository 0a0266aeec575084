import type { Engine } from '../../compute/engine.js';
import { type OperationOptions, parseOperation } from '../../sparql/parse-operation.js';
import { readEmbedded } from './read-embedded.js';
import { disguise, exactText } from './sparql/exact-literals.js';
import { loadReach, selectReach } from './sparql/load-reach.js';
import { negotiate } from './sparql/negotiate.js';
import { type Dataset, withOxigraph } from './sparql/oxigraph.js';
import { reachOf } from './sparql/reach.js';
import { shortcut } from './sparql/shortcut.js';

export interface EmbeddedQueryOptions extends OperationOptions, Partial<Dataset> {
  /** An Accept header. Default: JSON for solutions, Turtle for triples. */
  readonly accept?: string;
}

/** Answers a query from one state of the store, loading only the quads that it can touch. */
export async function queryEmbedded(
  engine: Engine,
  folder: string,
  sparql: string,
  options: EmbeddedQueryOptions = {},
): Promise<{ mediaType: string; body: string }> {
  const { accept, defaultGraphs = [], namedGraphs = [], base, signal } = options;
  return withOxigraph(async (oxigraph) => {
    const operation = parseOperation(sparql, 'query', options);
    const givesTriples = operation.tree.type === 'query' && ['construct', 'describe'].includes(operation.tree.subType);
    const mediaType = negotiate(accept || '*/*', givesTriples ? 'triples' : 'solutions');
    const dataset = defaultGraphs.length + namedGraphs.length > 0 ? { defaultGraphs, namedGraphs } : undefined;
    const text = await readEmbedded(folder, async (view) => {
      const inReach = selectReach(view, reachOf(operation, dataset));
      const { query, quads } = dataset ? { quads: inReach } : await shortcut(engine, operation, inReach);
      const disguised = await loadReach(engine, oxigraph, view, quads);
      return query ?? exactText(operation, disguised);
    });
    const body = await oxigraph('query', text, { base, mediaType, dataset });
    return { mediaType, body: body.replaceAll(disguise, '') };
  }, signal);
}
