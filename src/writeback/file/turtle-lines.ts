import type { Prefixes } from '../../rdf/vocabulary.js';
import { extendOver, project, sort } from '../../relation/build.js';
import { duckdb } from '../../relation/duckdb-dialect.js';
import { quad } from '../../relation/quads/quads.js';
import {
  type Declaration,
  declarations,
  shortIri,
  shortObject,
  shortPredicate,
} from '../../relation/quads/turtle-terms.js';
import type { Relation } from '../../relation/relation.js';
import { column, expr, type Scalar } from '../../relation/scalar.js';

const { s, p, o, g } = quad;
const [verb, rest, above, below] = [column('verb'), column('rest'), column('above'), column('below')];

/** A phrase is what one row says of a subject: `g`, `s`, a `verb` and the `rest`, as in `Quads.turtle`. */
export const turtlePhrases = (quads: Relation, declared: readonly Declaration[]): Relation =>
  project(quads, { g, s, verb: shortPredicate(p, declared), rest: shortObject(o, declared) });

export const turtleHeader = (declared: readonly Declaration[]): string =>
  declared.map(([name, iri]) => `@prefix ${name}: <${iri}> .\n`).join('');

/** Each phrase as a statement of its own, in no order and with no header. */
export function turtleStatements(phrases: Relation, declared: readonly Declaration[]): Relation {
  const line = expr`concat(chr(10), CASE WHEN ${g} <> '' THEN ${shortIri(g, declared)} || ' { ' END,
    ${shortIri(s, declared)}, ' ', ${verb} || ' ', ${rest}, ' .', CASE WHEN ${g} <> '' THEN ' }' END)`;
  return project(phrases, { line });
}

export function turtleLines(quads: Relation, prefixes: Prefixes): Relation {
  const declared = declarations(prefixes);
  return groupedTurtle(turtlePhrases(quads, declared), declared);
}

/**
 * Turtle, or TriG where there are named graphs, as one value for each phrase, sorted by graph and subject.
 * A row's punctuation comes from its neighbours in a sort that spills, so no subject is ever held whole.
 */
export function groupedTurtle(phrases: Relation, declared: readonly Declaration[]): Relation {
  const sorted = sort(phrases, [g, s, expr`nullif(${verb}, 'a') NULLS FIRST`]);
  // How many of graph, subject and predicate a row shares with its neighbour, or -1 where it has none.
  const shared = (neighbour: 'lag' | 'lead'): Scalar => expr`CASE WHEN ${neighbour}(${g}) OVER () IS NULL THEN -1
    WHEN ${neighbour}(${g}) OVER () <> ${g} THEN 0 WHEN ${neighbour}(${s}) OVER () <> ${s} THEN 1
    WHEN ${neighbour}(${verb}) OVER () = ${verb} THEN 3 ELSE 2 END`;
  const line = expr`concat(
    CASE WHEN ${above} = -1 THEN ${duckdb.text(turtleHeader(declared))} END,
    CASE WHEN ${above} < 2 THEN chr(10) END,
    CASE WHEN ${above} < 1 AND ${g} <> '' THEN concat(${shortIri(g, declared)}, ' {', chr(10)) END,
    CASE WHEN ${above} < 2 THEN concat(${shortIri(s, declared)}, ' ') WHEN ${above} = 2 THEN '    ' ELSE '        ' END,
    CASE WHEN ${above} < 3 THEN ${verb} || ' ' END,
    ${rest},
    CASE ${below} WHEN 3 THEN ' ,' WHEN 2 THEN ' ;' ELSE ' .' END,
    CASE WHEN ${below} < 1 AND ${g} <> '' THEN concat(chr(10), '}') END)`;
  return project(extendOver(sorted, { above: shared('lag'), below: shared('lead') }), { line });
}
