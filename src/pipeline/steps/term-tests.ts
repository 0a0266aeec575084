import type { Dialect } from '../../relation/dialect.js';
import { expr, type Scalar } from '../../relation/scalar.js';

export const isLiteral = (term: Scalar, dialect: Dialect): Scalar => startsWith(term, '"', dialect);

export const startsWith = (term: Scalar, start: string, dialect: Dialect): Scalar =>
  dialect.startsWith(term, dialect.text(start));

export const isAmong = (term: Scalar, terms: readonly string[], { text }: Dialect): Scalar =>
  terms.length === 0 ? 'false' : expr`${term} IN (${terms.map(text)})`;
