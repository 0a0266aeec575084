import { literalEscapes } from '../rdf/term.js';
import { anyOf } from '../relation/conditions.js';
import type { Dialect } from '../relation/dialect.js';
import { column, expr, type Scalar, usesOf } from '../relation/scalar.js';
import type { QuadTerm, VaryingTerm } from './plan.js';

/** `contains` is several times faster than `replace`, and most text needs no escape. */
function escapedSql({ column: name, escapes: wanted }: VaryingTerm, dialect: Dialect): Scalar {
  const text = column(name);
  if (wanted.length === 0) return text;
  const escapes = literalEscapes
    .filter(([from]) => wanted.includes(from))
    .map(([from, to]) => ({ from: dialect.text(from), to: dialect.text(to) }));
  const needed = anyOf(escapes.map(({ from }) => expr`contains(${text}, ${from})`));
  const replaced = escapes.reduce<Scalar>((inner, { from, to }) => expr`replace(${inner}, ${from}, ${to})`, text);
  return expr`CASE WHEN ${needed} THEN ${replaced} ELSE ${text} END`;
}

/** Constant text, a term, or text that is computed. */
export type Piece = QuadTerm | { readonly computed: Scalar };

/** One flat `concat`, for rows in which none of the terms' columns is NULL. A computed NULL adds nothing. */
export function concatSql(terms: readonly Piece[], dialect: Dialect): Scalar {
  const pieces: Scalar[] = [];
  let constant = '';
  for (const term of terms) {
    if (typeof term === 'string') {
      constant += term;
      continue;
    }
    const { prefix, suffix } = 'computed' in term ? { prefix: '', suffix: '' } : term;
    if (constant + prefix) pieces.push(dialect.text(constant + prefix));
    pieces.push('computed' in term ? term.computed : escapedSql(term, dialect));
    constant = suffix;
  }
  if (constant || pieces.length === 0) pieces.push(dialect.text(constant));
  return pieces.length === 1 ? (pieces[0] as Scalar) : dialect.concatPresent(pieces);
}

/** What the term starts with in every row. */
export const startOf = (term: QuadTerm): string => (typeof term === 'string' ? term : term.prefix);

export const varyingTerms = (terms: readonly QuadTerm[]): VaryingTerm[] =>
  terms.filter((term) => typeof term !== 'string');

export const columnsOf = (terms: readonly QuadTerm[]): string[] => [
  ...new Set(varyingTerms(terms).map(({ column }) => column)),
];

/** The same columns, as scalars. */
export const valuesOf = (terms: readonly QuadTerm[]): Scalar[] => columnsOf(terms).map(column);

export const usedColumns = ({ terms, needs }: { terms: readonly QuadTerm[]; needs: readonly Scalar[] }): string[] => [
  ...new Set([...columnsOf(terms), ...needs.flatMap(usesOf)]),
];
