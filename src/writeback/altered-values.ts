import { XSD } from '../rdf/vocabulary.js';
import type { Dialect } from '../relation/dialect.js';
import { quad } from '../relation/quads/quads.js';
import { expr, type Scalar, separated } from '../relation/scalar.js';

/** The patterns are for both RE2 and Java, so they cannot look ahead. */
interface Literals {
  /** Matches the local names of XSD datatypes. */
  readonly types: string;
  /** Matches a whole lexical form. */
  readonly lexical: string;
}

/** Literals that a store accepts, and then holds as another value. */
export interface ValueLimit extends Literals {
  /** Those among them that it holds. */
  readonly except?: readonly Literals[];
  /** Completes a sentence that starts with the store. */
  readonly effect: string;
}

const literalPattern = (limits: readonly Literals[]): string =>
  `^(${limits.map(({ types, lexical }) => `"(${lexical})"\\^\\^<${XSD}(${types})>`).join('|')})$`;

/** Holds for a quad whose object is past one of the limits. */
export function isAltered(limits: readonly ValueLimit[], dialect: Dialect): Scalar {
  const isAmong = (literals: readonly Literals[]): Scalar => dialect.finds(quad.o, literalPattern(literals));
  const tests = [
    isAmong(limits.filter(({ except }) => !except)),
    ...limits.flatMap((limit) => (limit.except ? expr`(${isAmong([limit])} AND NOT ${isAmong(limit.except)})` : [])),
  ];
  return expr`${quad.o} LIKE '"%>' AND (${separated(tests, ' OR ')})`;
}

/** For such an object: its lexical form, its type's name in XSD, and what the store does to it. */
export function alteration(
  limits: readonly ValueLimit[],
  literal: string,
): { text: string; type: string; effect: string } {
  const isAmong = (literals: Literals): boolean => new RegExp(literalPattern([literals]), 's').test(literal);
  const { effect } = limits.find((limit) => isAmong(limit) && !limit.except?.some(isAmong)) as ValueLimit;
  const [, text = '', type = ''] = /^"(.*)"\^\^<.*#(\w+)>$/s.exec(literal) ?? [];
  return { text, type, effect };
}
