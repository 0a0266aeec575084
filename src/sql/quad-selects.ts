import type { Sql } from './dialect.js';

export const noQuads: Sql = "SELECT '' AS s, '' AS p, '' AS o, '' AS g WHERE false";

export const distinctQuads = (select: Sql): Sql => `SELECT DISTINCT s, p, o, g FROM (${select}) AS quads`;

/** Puts the text that `scope` gives before each blank node's label, which keeps it from those of other scopes. */
export function relabelled(select: Sql, scope: Sql): Sql {
  const node = (term: Sql): Sql =>
    `CASE WHEN substr(${term}, 1, 1) = '_' THEN '_:' || ${scope} || substr(${term}, 3) ELSE ${term} END AS ${term}`;
  return `SELECT ${node('s')}, p, ${node('o')}, ${node('g')} FROM (${select}) AS quads`;
}
