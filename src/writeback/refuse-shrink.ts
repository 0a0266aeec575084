import type { ErrorCode } from '../errors/error-code.js';
import { QuadrilleError } from '../errors/quadrille-error.js';
import type { MappingRows } from './mapping-rows.js';
import { graphName, type Sizes, totalOf } from './sizes.js';
import type { Write } from './write.js';

/** What a replace is about to clear. */
export interface Held {
  readonly sizes: Sizes;
  /** Of the jobs that filled those graphs, where it was recorded. */
  readonly rows: readonly MappingRows[];
}

export const shrinkCodes: readonly ErrorCode[] = ['shrink', 'empty-replace'] as const;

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
    hint: 'Check the source. If it is right, pass --allow-shrink. The library takes allowShrink, and the proxy "#pragma allow-shrink true".',
  });
}

/**
 * A graph that the job names and that holds triples is judged alone. The others come and go with the data, or with an
 * edit that renames one, so they are judged together.
 */
function underHalf({ graphs }: Write, before: Sizes, after: Sizes): string | undefined {
  const alone = new Set(graphs.filter((graph) => before[graph]));
  const others = (sizes: Sizes): string[] => Object.keys(sizes).filter((graph) => sizes[graph] && !alone.has(graph));
  const sizeOf = (sizes: Sizes, group: readonly string[]): number =>
    group.reduce((sum, graph) => sum + (sizes[graph] ?? 0), 0);
  const groups = [...[...alone].map((graph) => [graph]), [...new Set([...others(before), ...others(after)])]];
  const shrunk = groups.find((group) => sizeOf(after, group) < sizeOf(before, group) / 2);
  if (!shrunk) return undefined;
  const what = `${graphName(shrunk[0] as string)}${shrunk.length > 1 ? ` and ${shrunk.length - 1} more` : ''}`;
  return `The replace would shrink ${what} from ${sizeOf(before, shrunk)} triples to ${sizeOf(after, shrunk)}, under half.`;
}

/** A mapping that the job no longer has was removed or renamed by the user, which is no sign of a broken export. */
function emptiedMapping({ yields = [] }: Write, recorded: readonly MappingRows[]): string | undefined {
  const last = new Map(recorded.flatMap(Object.entries).filter(([, rows]) => rows > 0));
  const emptied = yields.find(({ id, rows }) => rows === 0 && last.has(id));
  if (!emptied) return undefined;
  const count = last.get(emptied.id);
  return `The mapping ${emptied.name} gave ${count} ${count === 1 ? 'row' : 'rows'} last time, and now gives 0.`;
}
