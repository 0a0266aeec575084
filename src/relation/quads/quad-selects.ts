import type { Sql } from '../dialect.js';

export const noQuads: Sql = "SELECT '' AS s, '' AS p, '' AS o, '' AS g WHERE false";

export const distinctQuads = (select: Sql): Sql => `SELECT DISTINCT s, p, o, g FROM (${select}) AS quads`;

/** Puts the text that `scope` gives before each blank node's label, which keeps it from those of other scopes. */
export const relabelled = (select: Sql, scope: Sql): Sql =>
  withBlankNodes(select, (label) => `'_:' || ${scope} || ${label}`);

export const inGraph = (select: Sql, graph: Sql): Sql => `SELECT s, p, o, ${graph} AS g FROM (${select}) AS quads`;

/** Turns each blank node into the IRI whose text, with its bracket, begins with what `start` gives. */
export const skolemized = (select: Sql, start: Sql): Sql =>
  withBlankNodes(select, (label) => `${start} || ${label} || '>'`);

function withBlankNodes(select: Sql, rewrite: (label: Sql) => Sql): Sql {
  const node = (term: Sql): Sql =>
    `CASE WHEN substr(${term}, 1, 1) = '_' THEN ${rewrite(`substr(${term}, 3)`)} ELSE ${term} END AS ${term}`;
  return `SELECT ${node('s')}, p, ${node('o')}, ${node('g')} FROM (${select}) AS quads`;
}
