import { literalEscapes } from '../rdf/term.js';
import { anyOf } from '../relation/conditions.js';
import type { Dialect, Sql } from '../relation/dialect.js';
import type { QuadTerm, VaryingTerm } from './plan.js';

/** `contains` is several times faster than `replace`, and most text needs no escape. */
function escapedSql({ column: text, escapes: wanted }: VaryingTerm, dialect: Dialect): Sql {
  if (wanted.length === 0) return text;
  const escapes = literalEscapes.filter(([from]) => wanted.includes(from)).map((pair) => pair.map(dialect.text));
  const needed = anyOf(escapes.map(([from]) => `contains(${text}, ${from})`));
  const replaced = escapes.reduce((inner, [from, to]) => `replace(${inner}, ${from}, ${to})`, text);
  return `CASE WHEN ${needed} THEN ${replaced} ELSE ${text} END`;
}

/** Terms and constant text as one flat `concat`, for rows in which none of the columns is NULL. */
export function concatSql(terms: readonly QuadTerm[], dialect: Dialect, more: readonly Sql[] = []): Sql {
  const pieces: Sql[] = [];
  let constant = '';
  for (const term of terms) {
    if (typeof term === 'string') {
      constant += term;
      continue;
    }
    if (constant + term.prefix) pieces.push(dialect.text(constant + term.prefix));
    pieces.push(escapedSql(term, dialect));
    constant = term.suffix;
  }
  if (constant || pieces.length === 0) pieces.push(dialect.text(constant));
  pieces.push(...more);
  return pieces.length === 1 ? pieces.join('') : dialect.concatPresent(pieces);
}

/** What the term starts with in every row. */
export const startOf = (term: QuadTerm): string => (typeof term === 'string' ? term : term.prefix);

export const varyingTerms = (terms: readonly QuadTerm[]): VaryingTerm[] =>
  terms.filter((term) => typeof term !== 'string');

export const columnsOf = (terms: readonly QuadTerm[]): Sql[] => [
  ...new Set(varyingTerms(terms).map(({ column }) => column)),
];

export const usedColumns = ({ terms, needs }: { terms: readonly QuadTerm[]; needs: readonly Sql[] }): Sql[] => [
  ...new Set([...columnsOf(terms), ...needs]),
];
