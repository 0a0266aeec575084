import type { Dialect, Sql } from './dialect.js';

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
  concatPresent: (parts) => `concat_ws('', ${parts.join(', ')})`,
  startsWith: (value, start) => `startswith(${value}, ${start})`,
  matches: (value, source) => `regexp_like(${value}, ${pattern(`\\A(?:${source})\\z`)})`,
  finds: (value, source) => `regexp_like(${value}, ${pattern(source)})`,
  replaceAll: (value, source, replacement) => `regexp_replace(${value}, ${pattern(source)}, ${text(replacement)})`,
  explode: (list) => `explode(${list})`,
  stack: (columns, rows) => `stack(${rows.length}, ${rows.flat().join(', ')}) AS (${columns.join(', ')})`,
  list: (items) => `array(${items.join(', ')})`,
  join: (list, separator) => `array_join(${list}, ${text(separator)})`,
  split: (value, separator) => `split(${value}, ${text(separator.replace(/[\\^$.|?*+()[\]{}]/g, '\\$&'))}, -1)`,
  hash: (values) => `xxhash64(${values.join(', ')})`,
  parquet: (folders) =>
    `(${folders.map((folder) => `SELECT * FROM parquet.${identifier(escapeHadoopGlob(folder))}`).join(' UNION ALL ')})`,
};
