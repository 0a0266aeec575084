import { QuadrilleError } from '../errors/quadrille-error.js';
import type { Ownership } from './owned-graphs.js';
import { ownedGraphs } from './owned-graphs.js';
import { graphName } from './sizes.js';
import type { Write } from './write.js';

/** The rule for every target: a replace clears the graphs that it names, and those that its mapping filled before. */
export async function graphsToClear(
  write: Write,
  written: readonly string[],
  ownership: () => Promise<Ownership>,
): Promise<{ readonly graphs: ReadonlySet<string>; readonly notice?: string }> {
  if (write.mode === 'add') return { graphs: new Set() };
  const { graphs, notice } = await ownedGraphs(write, written, await ownership());
  return { graphs: new Set([...write.graphs, ...graphs]), notice };
}

/** A replace writes to no graph that it does not clear, unless that is empty. `filled` are those of its own that are not. */
export function refuseForeignGraph({ mode }: Write, filled: readonly string[], cleared: ReadonlySet<string>): void {
  const foreign = mode === 'replace' ? filled.find((graph) => !cleared.has(graph)) : undefined;
  if (foreign === undefined) return;
  throw new QuadrilleError(
    'foreign-graph',
    `The data names ${graphName(foreign)}, which holds triples that this job did not write. The target is unchanged.`,
    {
      hint: 'If this job filled it, give the --owner that it had then, or any --owner if it had none and its mapping is unchanged. Otherwise drop that graph first, or leave out --remove-all to add to it.',
    },
  );
}
