import { escapeLiteral, literalEscapes } from '../rdf/term.js';
import { XSD } from '../rdf/vocabulary.js';
import { allPresent } from '../relation/conditions.js';
import { expr, separated } from '../relation/scalar.js';
import { textSql } from './expression/text.js';
import type { Fault, TermType, Text, Value, Variant } from './expression/value.js';
import type { QuadTerm } from './plan.js';
import type { Scope } from './scope.js';
import { concatSql, valuesOf, varyingTerms } from './term-sql.js';

export type Position = 'subject' | 'predicate' | 'object' | 'graph';

const allowed: Readonly<Record<Position, readonly TermType['kind'][]>> = {
  subject: ['iri', 'blank'],
  predicate: ['iri'],
  object: ['iri', 'blank', 'literal', 'tagged', 'typed'],
  graph: ['iri'],
};

export interface PlacedTerm {
  /** Undefined where it never has a value. */
  readonly term: QuadTerm | undefined;
  readonly faults: readonly Fault[];
  /** The source columns that can be told from the term. */
  readonly determines: readonly string[];
  readonly uniqueToRow?: boolean;
}

export const fitsPosition = (position: Position, { type }: Variant): boolean => allowed[position].includes(type.kind);

export const kindName = ({ type }: Variant): string => (type.kind === 'blank' ? 'a blank node' : 'a literal');

/** A value as the N-Triples text of one position. With `skolemPrefix`, blank nodes become IRIs under it. */
export function placeTerm(value: Value, position: Position, scope: Scope, skolemPrefix?: string): PlacedTerm {
  const fitting = value.variants.filter((variant) => fitsPosition(position, variant));
  const misfits = value.variants
    .filter((variant) => !fitting.includes(variant))
    .map((variant): Fault => {
      const text = textSql(variant.text, scope.dialect);
      return {
        when: expr`${text} IS NOT NULL`,
        value: text,
        reason: `is ${kindName(variant)}, which cannot be a ${position}`,
      };
    });
  const alternatives = fitting.map((variant) => variantPieces(variant, scope, skolemPrefix));
  return {
    term: alternatives.length === 0 ? undefined : mergePieces(alternatives, scope),
    faults: [...value.faults, ...misfits],
    determines: fitting.length === 1 ? (fitting[0]?.determines ?? []) : [],
    uniqueToRow: fitting.length === 1 && fitting[0]?.uniqueToRow,
  };
}

function variantPieces({ type, text, needsNoEscape }: Variant, scope: Scope, skolemPrefix?: string): QuadTerm[] {
  const piece = (part: Text, inLiteral = false): QuadTerm => {
    const fixed = inLiteral ? escapeLiteral : String;
    if (typeof part === 'string') return fixed(part);
    const column = scope.columnOf(part.sql);
    const escapes = inLiteral && !needsNoEscape ? literalEscapes.map(([character]) => character) : [];
    return { prefix: fixed(part.prefix), column, suffix: fixed(part.suffix), escapes };
  };
  switch (type.kind) {
    case 'iri':
      return ['<', piece(text), '>'];
    case 'blank':
      return skolemPrefix ? [`<${skolemPrefix}`, piece(text), '>'] : ['_:', piece(text)];
    case 'tagged':
      return ['"', piece(text, true), '"@', piece(type.language)];
    case 'literal':
      return ['"', piece(text, true), type.datatype === `${XSD}string` ? '"' : `"^^<${type.datatype}>`];
    case 'typed': {
      const datatype = textSql(type.datatype, scope.dialect);
      const sql = expr`CASE WHEN ${datatype} = '${XSD}string' THEN '' ELSE '^^<' || ${datatype} || '>' END`;
      return ['"', piece(text, true), '"', piece({ prefix: '', sql, suffix: '' })];
    }
  }
}

/** One varying piece keeps its constants apart. Any more, or several alternatives, need a column of whole terms. */
function mergePieces(alternatives: readonly QuadTerm[][], scope: Scope): QuadTerm {
  const [pieces = []] = alternatives;
  const [varying, ...others] = varyingTerms(pieces);
  if (alternatives.length === 1 && others.length === 0) {
    if (!varying) return pieces.join('');
    const at = pieces.indexOf(varying);
    const [before, after] = [pieces.slice(0, at).join(''), pieces.slice(at + 1).join('')];
    return { ...varying, prefix: before + varying.prefix, suffix: varying.suffix + after };
  }
  const cases = alternatives.map(
    (one) => expr`WHEN ${allPresent(valuesOf(one))} THEN ${concatSql(one, scope.dialect)}`,
  );
  return { prefix: '', column: scope.columnOf(expr`CASE ${separated(cases, ' ')} END`), suffix: '', escapes: [] };
}
