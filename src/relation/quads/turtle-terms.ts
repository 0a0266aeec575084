import { type Prefixes, RDF } from '../../rdf/vocabulary.js';
import { duckdb } from '../duckdb-dialect.js';
import { expr, type Scalar, type Sql, separated } from '../scalar.js';

const { text } = duckdb;

/** Parts of Turtle's PN_PREFIX and PN_LOCAL that need no escape. Any other IRI is written in full. */
const prefixName = /^(?:[A-Za-z](?:[\w.-]*[\w-])?)?$/;
const localName = '(?:\\w(?:[\\w.-]*[\\w-])?)?>';
const namespaceIri = /^[a-z][a-z\d+.-]*:[^\0- <>"{}|^`\\]*$/i;

export type Declaration = readonly [name: string, namespace: string];

export const rdfType = `<${RDF}type>`;

/** What stands between two of a subject's predicates. */
export const predicateBreak = ' ;\n    ';

export const declarations = (prefixes: Prefixes): Declaration[] =>
  Object.entries(prefixes).filter(([name, iri]) => prefixName.test(name) && namespaceIri.test(iri));

const longestFirst = (declared: readonly Declaration[]): Declaration[] =>
  declared.toSorted(([, left], [, right]) => right.length - left.length);

const wholeLocalName = new RegExp(`^${localName}$`);

/** A constant that ends in an IRI or a datatype, with that as a prefixed name where it has one. */
export function shortConstant(term: string, declared: readonly Declaration[]): string {
  const at = term.lastIndexOf('<');
  const localPart = (namespace: string): string => term.slice(at + 1 + namespace.length);
  const [name, namespace] =
    longestFirst(declared).find(([, iri]) => term.startsWith(`<${iri}`, at) && wholeLocalName.test(localPart(iri))) ??
    [];
  return namespace === undefined ? term : `${term.slice(0, at)}${name}:${localPart(namespace).slice(0, -1)}`;
}

/** An IRI as a prefixed name, where it has one. `start` is what the term is known to begin with. */
export function shortIri<Term extends Scalar>(term: Term, declared: readonly Declaration[], start = ''): Term | Sql {
  const mayApply = (opening: string): boolean =>
    opening.startsWith(start) || (start.startsWith(opening) && /^[\w.-]*$/.test(start.slice(opening.length)));
  const cases = longestFirst(declared)
    .filter(([, namespace]) => mayApply(`<${namespace}`))
    .map(([name, namespace]) => {
      const rest = expr`substr(${term}, ${[...namespace].length + 2})`;
      return expr`WHEN starts_with(${term}, ${text(`<${namespace}`)}) AND ${duckdb.matches(rest, localName)}
      THEN concat(${text(`${name}:`)}, rtrim(${rest}, '>'))`;
    });
  return cases.length > 0 ? expr`CASE ${separated(cases, ' ')} ELSE ${term} END` : term;
}

export const shortPredicate = <Term extends Scalar>(
  term: Term,
  declared: readonly Declaration[],
  start?: string,
): Term | Sql => expr`CASE WHEN ${term} = ${text(rdfType)} THEN 'a' ELSE ${shortIri(term, declared, start)} END`;

/** As `shortIri`, and for a literal's datatype too. */
export function shortObject<Term extends Scalar>(term: Term, declared: readonly Declaration[]): Term | Sql {
  const datatype = expr`string_split(${term}, '^^')[-1]`;
  const shortened = expr`list_transform([${datatype}], lambda type: concat(left(${term}, -length(type)), ${shortIri('type', declared)}))[1]`;
  return expr`CASE WHEN NOT starts_with(${term}, '"') THEN ${shortIri(term, declared)}
    WHEN ends_with(${term}, '>') THEN ${shortened} ELSE ${term} END`;
}
