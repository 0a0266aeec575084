import type { Dialect, Sql } from '../../relation/dialect.js';

export const isLiteral = (term: Sql, dialect: Dialect): Sql => startsWith(term, '"', dialect);

export const startsWith = (term: Sql, start: string, dialect: Dialect): Sql =>
  dialect.startsWith(term, dialect.text(start));

export const isAmong = (term: Sql, terms: readonly string[], { text }: Dialect): Sql =>
  terms.length === 0 ? 'false' : `${term} IN (${terms.map(text).join(', ')})`;
