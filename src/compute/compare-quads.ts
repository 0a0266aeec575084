import { distinct, filter, group, join, pick, project, stored, union } from '../relation/build.js';
import { countWhere } from '../relation/conditions.js';
import { hasBlankNode, quad, quadColumns } from '../relation/quads/quads.js';
import type { Relation } from '../relation/relation.js';
import { column, expr } from '../relation/scalar.js';
import type { Engine } from './engine.js';

/** What turns one set of quads into another. The relations last until the engine's next comparison. */
export interface Difference {
  readonly added: number;
  readonly removed: number;
  readonly blankNodesChanged: boolean;
  readonly removals: Relation;
  /**
   * The new quads, and those that a removal could take with it: a store that keeps values drops `"1"` when it is
   * told to remove `"01"`. So they are to be added after the removals.
   */
  readonly additions: Relation;
}

const isTypedLiteral = expr`substr(${quad.o}, 1, 1) = '"' AND right(${quad.o}, 1) = '>'`;
const isNew = column('is_new');
const isRisky = expr`NOT ${isNew} AND ${isTypedLiteral}`;

/** Compares the quads themselves, never a hash of them. Both relations must be sets. */
export async function compareQuads(engine: Engine, before: Relation, after: Relation): Promise<Difference> {
  const changed = changedQuads(before, after);
  await engine.store('changes', changed);
  const changes = stored('changes', changed);
  const [counts] = await engine.query(
    group(changes, [], {
      changed: 'count(*)',
      added: countWhere(isNew),
      blank: countWhere(hasBlankNode),
      risky: countWhere(isRisky),
    }),
  );
  const fresh = pick(filter(changes, isNew), quadColumns);
  const survivors = join('semi', filter(after, isTypedLiteral), filter(changes, isRisky), ['s', 'p', 'g']);
  return {
    added: Number(counts?.added),
    removed: Number(counts?.changed) - Number(counts?.added),
    blankNodesChanged: Number(counts?.blank) > 0,
    removals: pick(filter(changes, expr`NOT ${isNew}`), quadColumns),
    additions: Number(counts?.risky) > 0 ? distinct(union([fresh, survivors])) : fresh,
  };
}

/** The quads that only one side has, with `is_new`. */
function changedQuads(before: Relation, after: Relation): Relation {
  const pairs = quadColumns.map((term) => [term, `old_${term}`] as const);
  const old = project(before, new Map(pairs.map(([term, name]) => [name, quad[term]])));
  const isAdded = expr`${column('old_s')} IS NULL`;
  const unmatched = filter(join('full', after, old, pairs), expr`${quad.s} IS NULL OR ${isAdded}`);
  const terms = pairs.map(([term, name]) => [term, expr`coalesce(${quad[term]}, ${column(name)})`]);
  return project(unmatched, { ...Object.fromEntries(terms), is_new: isAdded });
}
