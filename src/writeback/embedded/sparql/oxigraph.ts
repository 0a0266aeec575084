import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { QuadrilleError } from '../../../errors/quadrille-error.js';
import { assetPath } from '../../../files/asset-path.js';

/** Plain IRIs, as the SPARQL protocol gives them. It wins over a query's FROM. */
export interface Dataset {
  readonly defaultGraphs: readonly string[];
  readonly namedGraphs: readonly string[];
}

/** What assets/oxigraph-worker.cjs answers. */
type Call =
  | [name: 'load', groundLines: string, blankLines: string]
  | [name: 'query', text: string, options: { base?: string; mediaType: string; dataset?: Dataset }]
  | [name: 'update', text: string, base?: string]
  | [name: 'dump', path: string, leaveOut: string];

export type Oxigraph = (...call: Call) => Promise<string>;

export const useRealStore =
  'Narrow it with constant graphs, subjects or predicates, or import into a SPARQL store such as Oxigraph or Fuseki.';

/** Gives `use` an empty store in a thread of its own, so that a long query blocks nothing and can be cancelled. */
export async function withOxigraph<Result>(
  use: (oxigraph: Oxigraph) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const worker = new Worker(assetPath('oxigraph-worker.cjs'), { execArgv: [] });
  const crashed = new Promise<never>((_, reject) => worker.on('error', reject));
  crashed.catch(() => {});
  const call: Oxigraph = async (...message) => {
    worker.postMessage(message);
    const [{ result, failure, exhausted }] = await Promise.race([once(worker, 'message', { signal }), crashed]);
    if (failure === undefined) return result;
    if (exhausted)
      throw new QuadrilleError('too-large', 'This operation needs more memory than an embedded store has.', {
        hint: useRealStore,
      });
    const code = /^error at \d+:\d+/.test(failure) ? 'sparql-syntax' : 'sparql-failed';
    throw new QuadrilleError(code, `Oxigraph refused the operation: ${failure.slice(0, 300)}`);
  };
  return use(call).finally(() => worker.terminate());
}
