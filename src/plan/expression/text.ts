import type { Dialect } from '../../relation/dialect.js';
import { distinctScalars, expr, type Scalar, separated } from '../../relation/scalar.js';
import type { Scope } from '../scope.js';
import type { Text } from './value.js';

export const varying = (sql: Scalar): Text => ({ prefix: '', sql, suffix: '' });

/** The whole text, with its constant ends joined on. */
export function textSql(text: Text, dialect: Dialect): Scalar {
  if (typeof text === 'string') return dialect.text(text);
  const { prefix, sql, suffix } = text;
  if (!prefix && !suffix) return sql;
  return expr`(${separated([prefix && dialect.text(prefix), sql, suffix && dialect.text(suffix)].filter(Boolean), ' || ')})`;
}

export const isPresent = (text: Text): Scalar => (typeof text === 'string' ? 'true' : expr`${text.sql} IS NOT NULL`);

/** Concatenates, and keeps the constant ends out of the SQL. */
export function joinTexts(texts: readonly Text[], scope: Scope): Text {
  const constants = [''];
  const sqls: Scalar[] = [];
  for (const text of texts) {
    constants[sqls.length] += typeof text === 'string' ? text : text.prefix;
    if (typeof text === 'string') continue;
    sqls.push(text.sql);
    constants.push(text.suffix);
  }
  const [prefix = '', ...rest] = constants;
  const suffix = rest.pop();
  if (suffix === undefined) return prefix;
  const parts = sqls.flatMap((sql, at) => (rest[at] ? [sql, scope.dialect.text(rest[at])] : [sql]));
  if (parts.length === 1) return { prefix, sql: parts[0] as Scalar, suffix };
  // One flat call copies each byte once, where a chain of || copies it again for every later part.
  const present = separated(
    distinctScalars(sqls).map((sql) => expr`${sql} IS NOT NULL`),
    ' AND ',
  );
  return { prefix, sql: scope.define(expr`CASE WHEN ${present} THEN concat(${parts}) END`), suffix };
}

/** The text in the rows that meet the condition, and NULL in the others. */
export function textWhere(condition: Scalar, text: Text, scope: Scope): Text {
  if (condition === 'true') return text;
  const { prefix, sql, suffix } = typeof text === 'string' ? { prefix: text, sql: "''", suffix: '' } : text;
  return { prefix, sql: scope.define(expr`CASE WHEN ${condition} THEN ${sql} END`), suffix };
}

/** The first text that is present. A prefix that all of them share stays out of the SQL. */
export function firstText(texts: readonly Text[], scope: Scope): Text {
  const [first] = texts;
  if (first === undefined) return varying(`CAST(NULL AS ${scope.dialect.textType})`);
  if (texts.length === 1 || typeof first === 'string') return first;
  const prefix = texts.map((text) => (typeof text === 'string' ? text : text.prefix)).reduce(commonPrefix);
  const rests = texts.map((text) =>
    typeof text === 'string' ? text.slice(prefix.length) : { ...text, prefix: text.prefix.slice(prefix.length) },
  );
  const sql = scope.define(expr`coalesce(${rests.map((rest) => textSql(rest, scope.dialect))})`);
  return { prefix, sql, suffix: '' };
}

function commonPrefix(left: string, right: string): string {
  const [ours, theirs] = [[...left], [...right]];
  const end = ours.findIndex((character, at) => character !== theirs[at]);
  return end < 0 ? left : ours.slice(0, end).join('');
}
