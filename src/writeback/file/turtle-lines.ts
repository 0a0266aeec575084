import { type Prefixes, RDF } from '../../rdf/vocabulary.js';
import type { Sql } from '../../sql/dialect.js';
import { duckdb } from '../../sql/duckdb-dialect.js';

const { text } = duckdb;
const rdfType = text(`<${RDF}type>`);

/** Parts of Turtle's PN_PREFIX and PN_LOCAL that need no escape. Any other IRI is written in full. */
const prefixName = /^(?:[A-Za-z](?:[\w.-]*[\w-])?)?$/;
const localName = '(?:\\w(?:[\\w.-]*[\\w-])?)?>';
const namespaceIri = /^[a-z][a-z\d+.-]*:[^\0- <>"{}|^`\\]*$/i;

type Declaration = readonly [name: string, namespace: string];

/**
 * Turtle, or TriG where there are named graphs, as one value for each quad, grouped by graph and subject.
 * A row's punctuation comes from its neighbours in a sort that spills, so no subject is ever held whole.
 */
export function turtleLines(select: Sql, prefixes: Prefixes): Sql {
  const declared = Object.entries(prefixes).filter(([name, iri]) => prefixName.test(name) && namespaceIri.test(iri));
  const header = declared.map(([name, iri]) => `@prefix ${name}: <${iri}> .\n`).join('');
  const longestFirst = declared.toSorted(([, left], [, right]) => right.length - left.length);
  const short = (term: Sql): Sql => abbreviated(term, longestFirst);
  const predicate = `CASE WHEN p = ${rdfType} THEN 'a' ELSE ${short('p')} END`;
  const object = `CASE WHEN datatype IS NULL THEN ${short('o')}
    ELSE concat(left(o, -length(datatype)), ${short('datatype')}) END`;
  const sorted = `SELECT g, s, p, concat(${object}) AS object FROM (
    SELECT *, CASE WHEN starts_with(o, '"') AND ends_with(o, '>') THEN string_split(o, '^^')[-1] END AS datatype
    FROM (${select})) ORDER BY g, s, p <> ${rdfType}, p`;
  // How many of graph, subject and predicate a row shares with its neighbour, or -1 where it has none.
  const shared = (neighbour: 'lag' | 'lead'): Sql => `CASE WHEN ${neighbour}(g) OVER () IS NULL THEN -1
    WHEN ${neighbour}(g) OVER () <> g THEN 0 WHEN ${neighbour}(s) OVER () <> s THEN 1
    WHEN ${neighbour}(p) OVER () <> p THEN 2 ELSE 3 END`;
  return `SELECT concat(
    CASE WHEN above = -1 THEN ${text(header)} END,
    CASE WHEN above < 2 THEN chr(10) END,
    CASE WHEN above < 1 AND g <> '' THEN concat(${short('g')}, ' {', chr(10)) END,
    CASE WHEN above < 2 THEN concat(${short('s')}, ' ') WHEN above = 2 THEN '    ' ELSE '        ' END,
    CASE WHEN above < 3 THEN concat(${predicate}, ' ') END,
    object,
    CASE below WHEN 3 THEN ' ,' WHEN 2 THEN ' ;' ELSE ' .' END,
    CASE WHEN below < 1 AND g <> '' THEN concat(chr(10), '}') END)
  FROM (SELECT *, ${shared('lag')} AS above, ${shared('lead')} AS below FROM (${sorted}))`;
}

function abbreviated(term: Sql, declarations: readonly Declaration[]): Sql {
  const cases = declarations.map(([name, namespace]) => {
    const rest = `substr(${term}, ${[...namespace].length + 2})`;
    return `WHEN starts_with(${term}, ${text(`<${namespace}`)}) AND ${duckdb.matches(rest, localName)}
      THEN concat(${text(`${name}:`)}, rtrim(${rest}, '>'))`;
  });
  return cases.length > 0 ? `CASE ${cases.join(' ')} ELSE ${term} END` : term;
}
