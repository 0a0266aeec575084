import type { Dialect, Sql } from './dialect.js';

/** A NUL would end the statement, so it is built by a call. Line breaks are escaped to keep printed SQL readable. */
function text(value: string): Sql {
  const pieces = value.split('\0').map((piece) => {
    const quoted = `'${piece.replaceAll("'", "''")}'`;
    if (!/[\n\r]/.test(piece)) return quoted;
    return `e${quoted.replaceAll('\\', '\\\\').replaceAll('\n', '\\n').replaceAll('\r', '\\r')}`;
  });
  return pieces.length === 1 ? pieces.join('') : `(${pieces.join(' || chr(0) || ')})`;
}

/** DuckDB reads every path as a glob. */
export const escapeGlob = (path: string): string => path.replace(/[*?[]/g, '[$&]');

export const duckdb: Dialect = {
  pick: (table) => table.duckdb,
  textType: 'VARCHAR',
  instantType: 'TIMESTAMPTZ',
  text,
  identifier: (name) => `"${name.replaceAll('"', '""')}"`,
  concatPresent: (parts) => `concat(${parts.join(', ')})`,
  startsWith: (value, start) => `starts_with(${value}, ${start})`,
  matches: (value, pattern) => `regexp_full_match(${value}, ${text(pattern)})`,
  finds: (value, pattern) => `regexp_matches(${value}, ${text(pattern)})`,
  replaceAll: (value, pattern, replacement) =>
    `regexp_replace(${value}, ${text(pattern)}, ${text(replacement.replaceAll('$', '\\'))}, 'g')`,
  explode: (list) => `unnest(${list})`,
  stack: (columns, rows) =>
    columns
      .map((column, at) => {
        const values = rows.map((row) => row[at]);
        return `${new Set(values).size === 1 ? values[0] : `unnest([${values.join(', ')}])`} AS ${column}`;
      })
      .join(', '),
  list: (items) => `[${items.join(', ')}]`,
  join: (list, separator) => `array_to_string(${list}, ${text(separator)})`,
  split: (value, separator) => `string_split(${value}, ${text(separator)})`,
  hash: (values) => `hash(${values.join(', ')})`,
  parquet: (folders) =>
    `read_parquet([${folders.map((folder) => text(`${escapeGlob(folder)}/*.parquet`)).join(', ')}], hive_partitioning = false)`,
};
