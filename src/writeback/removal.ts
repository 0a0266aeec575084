import type { Engine } from '../compute/engine.js';
import type { Sql } from '../relation/dialect.js';
import { type Sizes, totalOf } from './sizes.js';

/** What a replace took out. An add has neither figure. */
export interface Removal {
  /** How many triples its graphs held before. A file's are not counted. */
  readonly held?: number;
  /** How many of them are no longer there, or null where that cannot be known cheaply. */
  readonly removed?: number | null;
}

/** Of the old quads and the new together. Past it, comparing them would slow the job noticeably. */
const mostCompared = 500_000;

/** Sizes tell only where no graph has triples both before and after. */
export function removalBySizes(before: Sizes, after: Sizes): Required<Removal> {
  const held = totalOf(before);
  const mayKeep = Object.entries(before).some(([graph, size]) => size > 0 && after[graph]);
  return { held, removed: mayKeep ? null : held };
}

interface Side {
  readonly sizes: Sizes;
  readonly select: Sql;
}

/** For a target whose old and new quads are both on this machine. */
export async function removalByQuads(engine: Engine, before: Side, after: Side): Promise<Required<Removal>> {
  const { held, removed } = removalBySizes(before.sizes, after.sizes);
  if (removed !== null || held + totalOf(after.sizes) > mostCompared) return { held, removed };
  const counting = `SELECT count(*) AS quads FROM (${before.select}) ANTI JOIN (${after.select}) USING (s, p, o, g)`;
  // A replace is how a graph whose files are lost gets mended, so it must not fail on them.
  const [gone] = await engine.query(counting).catch(() => []);
  return { held, removed: gone ? Number(gone.quads) : null };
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
