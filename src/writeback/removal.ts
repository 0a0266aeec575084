import { type Sizes, totalOf } from './sizes.js';

/** What a replace took out. An add has neither figure. */
export interface Removal {
  /** How many triples its graphs held before. A file's are not counted. */
  readonly held?: number;
  /** How many of them are no longer there, or null where that cannot be known cheaply. */
  readonly removed?: number | null;
}

/** Sizes tell only where no graph has triples both before and after. */
export function removalBySizes(before: Sizes, after: Sizes): Required<Removal> {
  const held = totalOf(before);
  const mayKeep = Object.entries(before).some(([graph, size]) => size > 0 && after[graph]);
  return { held, removed: mayKeep ? null : held };
}

/** Of a job with several targets. */
export function sumRemovals(removals: readonly Removal[]): Removal {
  const sum = (counts: readonly (number | undefined)[]): number | undefined =>
    counts.reduce((total, count) => (count === undefined ? total : (total ?? 0) + count), undefined);
  const isKnown = removals.every(({ removed }) => removed !== null);
  return {
    held: sum(removals.map(({ held }) => held)),
    removed: isKnown ? sum(removals.map(({ removed }) => removed ?? undefined)) : null,
  };
}
