import type { Prefixes } from '../../rdf/vocabulary.js';
import type { Sql } from '../../relation/dialect.js';
import { duckdb } from '../../relation/duckdb-dialect.js';
import {
  type Declaration,
  declarations,
  shortIri,
  shortObject,
  shortPredicate,
} from '../../relation/quads/turtle-terms.js';

/** A phrase is what one row says of a subject: `g`, `s`, a `verb` and the `rest`, as in `Quads.turtle`. */
export const turtlePhrases = (select: Sql, declared: readonly Declaration[]): Sql =>
  `SELECT g, s, ${shortPredicate('p', declared)} AS verb, ${shortObject('o', declared)} AS rest FROM (${select})`;

export const turtleHeader = (declared: readonly Declaration[]): string =>
  declared.map(([name, iri]) => `@prefix ${name}: <${iri}> .\n`).join('');

/** Each phrase as a statement of its own, in no order and with no header. */
export const turtleStatements = (phrases: Sql, declared: readonly Declaration[]): Sql =>
  `SELECT concat(chr(10), CASE WHEN g <> '' THEN ${shortIri('g', declared)} || ' { ' END,
    ${shortIri('s', declared)}, ' ', verb || ' ', rest, ' .', CASE WHEN g <> '' THEN ' }' END) FROM (${phrases})`;

export function turtleLines(select: Sql, prefixes: Prefixes): Sql {
  const declared = declarations(prefixes);
  return groupedTurtle(turtlePhrases(select, declared), declared);
}

/**
 * Turtle, or TriG where there are named graphs, as one value for each phrase, sorted by graph and subject.
 * A row's punctuation comes from its neighbours in a sort that spills, so no subject is ever held whole.
 */
export function groupedTurtle(phrases: Sql, declared: readonly Declaration[]): Sql {
  const sorted = `SELECT * FROM (${phrases}) ORDER BY g, s, nullif(verb, 'a') NULLS FIRST`;
  // How many of graph, subject and predicate a row shares with its neighbour, or -1 where it has none.
  const shared = (neighbour: 'lag' | 'lead'): Sql => `CASE WHEN ${neighbour}(g) OVER () IS NULL THEN -1
    WHEN ${neighbour}(g) OVER () <> g THEN 0 WHEN ${neighbour}(s) OVER () <> s THEN 1
    WHEN ${neighbour}(verb) OVER () = verb THEN 3 ELSE 2 END`;
  return `SELECT concat(
    CASE WHEN above = -1 THEN ${duckdb.text(turtleHeader(declared))} END,
    CASE WHEN above < 2 THEN chr(10) END,
    CASE WHEN above < 1 AND g <> '' THEN concat(${shortIri('g', declared)}, ' {', chr(10)) END,
    CASE WHEN above < 2 THEN concat(${shortIri('s', declared)}, ' ') WHEN above = 2 THEN '    ' ELSE '        ' END,
    CASE WHEN above < 3 THEN verb || ' ' END,
    rest,
    CASE below WHEN 3 THEN ' ,' WHEN 2 THEN ' ;' ELSE ' .' END,
    CASE WHEN below < 1 AND g <> '' THEN concat(chr(10), '}') END)
  FROM (SELECT *, ${shared('lag')} AS above, ${shared('lead')} AS below FROM (${sorted}))`;
}
