import { QuadrilleError } from '../errors/quadrille-error.js';
import { graphName, type Sizes, totalOf } from './sizes.js';
import type { MappingRows, Write } from './write.js';

/** What a replace is about to clear. */
export interface Held {
  readonly sizes: Sizes;
  /** Of the jobs that filled those graphs, where it was recorded. */
  readonly rows: readonly MappingRows[];
}

export const shrinkCodes = ['shrink', 'empty-replace'] as const;

/**
 * The one guard against a broken export, which every target applies before it changes. `after` has the sizes of the new
 * graphs. `held` is left out for a file, whose triples cannot be counted cheaply.
 */
export function refuseShrink(write: Write, after: Sizes, held?: Held): void {
  if (write.mode !== 'replace' || write.allowShrink) return;
  const isEmpty = totalOf(after) === 0;
  const reason =
    (held && (underHalf(write, held.sizes, after) ?? emptiedMapping(write, held.rows))) ??
    (isEmpty ? 'The job gave no triples, so it would replace the target by nothing.' : undefined);
  if (reason === undefined) return;
  throw new QuadrilleError(isEmpty ? 'empty-replace' : 'shrink', `${reason} The target is unchanged.`, {
    hint: 'Check the source. If it is right, pass --allow-shrink. A workflow takes "allow-shrink: true", and the proxy "#pragma allow-shrink true".',
  });
}

/** The graphs that data names may come and go, so they are judged together. */
function underHalf({ graphs }: Write, before: Sizes, after: Sizes): string | undefined {
  const named = new Set(graphs);
  const ofOthers = (sizes: Sizes): number =>
    Object.entries(sizes).reduce((sum, [graph, size]) => (named.has(graph) ? sum : sum + size), 0);
  const shrunk = [
    ...graphs.map((graph) => ({ what: graphName(graph), from: before[graph] ?? 0, to: after[graph] ?? 0 })),
    { what: 'the graphs that its data names', from: ofOthers(before), to: ofOthers(after) },
  ].find(({ from, to }) => to < from / 2);
  return shrunk && `The replace would shrink ${shrunk.what} from ${shrunk.from} triples to ${shrunk.to}, under half.`;
}

/** A mapping that the job no longer has was removed or renamed by the user, which is no sign of a broken export. */
function emptiedMapping({ rows = {} }: Write, recorded: readonly MappingRows[]): string | undefined {
  const emptied = recorded.flatMap(Object.entries).find(([name, count]) => count > 0 && rows[name] === 0);
  if (!emptied) return undefined;
  const [name, count] = emptied;
  return `The mapping ${name} gave ${count} ${count === 1 ? 'row' : 'rows'} last time, and now gives 0.`;
}
