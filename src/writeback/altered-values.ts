import { XSD } from '../rdf/vocabulary.js';
import type { Dialect } from '../relation/dialect.js';
import { quad } from '../relation/quads/quads.js';
import type { Scalar } from '../relation/scalar.js';
import { expr } from '../relation/scalar.js';

/** Literals that a store accepts, and then holds as another value. The patterns are for both RE2 and Java. */
export interface ValueLimit {
  /** Matches the local names of XSD datatypes. */
  readonly types: string;
  /** Matches a whole lexical form. */
  readonly lexical: string;
  /** Completes a sentence that starts with the store. */
  readonly effect: string;
}

const literalPattern = (limits: readonly ValueLimit[]): string =>
  `^(${limits.map(({ types, lexical }) => `"(${lexical})"\\^\\^<${XSD}(${types})>`).join('|')})$`;

/** Holds for a quad whose object is past one of the limits. */
export const isAltered = (limits: readonly ValueLimit[], dialect: Dialect): Scalar =>
  expr`${quad.o} LIKE '"%>' AND ${dialect.finds(quad.o, literalPattern(limits))}`;

/** For such an object: its lexical form, its type's name in XSD, and what the store does to it. */
export function alteration(
  limits: readonly ValueLimit[],
  literal: string,
): { text: string; type: string; effect: string } {
  const { effect } = limits.find((limit) => new RegExp(literalPattern([limit]), 's').test(literal)) as ValueLimit;
  const [, text = '', type = ''] = /^"(.*)"\^\^<.*#(\w+)>$/s.exec(literal) ?? [];
  return { text, type, effect };
}
