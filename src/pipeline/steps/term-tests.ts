import type { Dialect, Sql } from '../../relation/dialect.js';

export const isLiteral = (term: Sql, dialect: Dialect): Sql => startsWith(term, '"', dialect);

export const startsWith = (term: Sql, start: string, { name, text }: Dialect): Sql =>
  `${name === 'spark' ? 'startswith' : 'starts_with'}(${term}, ${text(start)})`;

export const isAmong = (term: Sql, terms: readonly string[], { text }: Dialect): Sql =>
  terms.length === 0 ? 'false' : `${term} IN (${terms.map(text).join(', ')})`;
