import type { Dialect } from './dialect.js';
import { expr, type Sql } from './scalar.js';

/**
 * Spark reads backslash escapes, Spark 3.5 drops a doubled quote, and `${name}` is replaced before parsing wherever
 * a platform keeps variable substitution on.
 */
function text(value: string): Sql {
  const escaped = value
    .replace(/['\\]/g, '\\$&')
    .replace(/\$(?=\{)|\p{Cc}/gu, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return `'${escaped}'`;
}

/** Hadoop reads every path as a glob. */
export const escapeHadoopGlob = (path: string): string => path.replace(/[*?[\]{}\\]/g, '\\$&');

const identifier = (name: string): Sql => `\`${name.replaceAll('`', '``')}\``;

/** As in RE2, only a line feed ends a line. */
const pattern = (source: string): Sql => text(`(?d)${source}`);

export const spark: Dialect = {
  pick: (table) => table.spark,
  textType: 'STRING',
  instantType: 'TIMESTAMP',
  text,
  identifier,
  concatPresent: (parts) => expr`concat_ws('', ${parts})`,
  matches: (value, source) => expr`regexp_like(${value}, ${pattern(`\\A(?:${source})\\z`)})`,
  finds: (value, source) => expr`regexp_like(${value}, ${pattern(source)})`,
  replaceAll: (value, source, replacement) => expr`regexp_replace(${value}, ${pattern(source)}, ${text(replacement)})`,
  startsWith: (value, start) => expr`startswith(${value}, ${start})`,
  explode: (list) => `explode(${list})`,
  stack: (columns, rows) => `stack(${rows.length}, ${rows.flat().join(', ')}) AS (${columns.join(', ')})`,
  list: (items) => expr`array(${items})`,
  join: (list, separator) => expr`array_join(${list}, ${text(separator)})`,
  split: (value, separator) => expr`split(${value}, ${text(separator.replace(/[\\^$.|?*+()[\]{}]/g, '\\$&'))}, -1)`,
  hash: (values) => expr`xxhash64(${values})`,
  parquet: (folders) =>
    `(${folders.map((folder) => `SELECT * FROM parquet.${identifier(escapeHadoopGlob(folder))}`).join(' UNION ALL ')})`,
  fence: (from) => `SELECT inline(array(struct(*))) FROM ${from}`,
};
