import type { Sql } from '../relation/dialect.js';
import { hasBlankNode } from '../relation/quads/quads.js';
import type { Engine } from './engine.js';

/** What turns one set of quads into another. The selects last until the engine's next comparison. */
export interface Difference {
  readonly added: number;
  readonly removed: number;
  readonly blankNodesChanged: boolean;
  readonly removals: Sql;
  /**
   * The new quads, and those that a removal could take with it: a store that keeps values drops `"1"` when it is
   * told to remove `"01"`. So they are to be added after the removals.
   */
  readonly additions: Sql;
}

const isTypedLiteral = "substr(o, 1, 1) = '\"' AND right(o, 1) = '>'";

/** Compares the quads themselves, never a hash of them. Both selects must give sets. */
export async function compareQuads(engine: Engine, before: Sql, after: Sql): Promise<Difference> {
  const terms = ['s', 'p', 'o', 'g'];
  await engine.store(
    'changes',
    `SELECT ${terms.map((term) => `coalesce(a.${term}, b.${term}) AS ${term}`).join(', ')}, b.s IS NULL AS is_new
     FROM (${after}) AS a FULL JOIN (${before}) AS b ON ${terms.map((term) => `a.${term} = b.${term}`).join(' AND ')}
     WHERE a.s IS NULL OR b.s IS NULL`,
  );
  const [counts] = await engine.query(
    `SELECT count(*) AS changed, count(CASE WHEN is_new THEN 1 END) AS added,
       count(CASE WHEN ${hasBlankNode} THEN 1 END) AS blank,
       count(CASE WHEN NOT is_new AND ${isTypedLiteral} THEN 1 END) AS risky
     FROM changes`,
  );
  const fresh = 'SELECT s, p, o, g FROM changes WHERE is_new';
  const survivors = `SELECT s, p, o, g FROM (SELECT * FROM (${after}) AS a WHERE ${isTypedLiteral}) AS typed
    SEMI JOIN (SELECT s, p, g FROM changes WHERE NOT is_new AND ${isTypedLiteral}) AS risky USING (s, p, g)`;
  return {
    added: Number(counts?.added),
    removed: Number(counts?.changed) - Number(counts?.added),
    blankNodesChanged: Number(counts?.blank) > 0,
    removals: 'SELECT s, p, o, g FROM changes WHERE NOT is_new',
    additions: Number(counts?.risky) > 0 ? `${fresh} UNION ${survivors}` : fresh,
  };
}
