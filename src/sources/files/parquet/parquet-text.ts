import type { ColumnType } from '../../../plan/table.js';
import { duckdb } from '../../../relation/duckdb-dialect.js';
import type { Sql } from '../../../relation/scalar.js';
import type { ParquetShape } from './parquet-shape.js';
import { type ParquetText, scalarText } from './scalar-text.js';

/** Lists, structs and maps become JSON. DuckDB's own cast would widen, rename and respell what they hold. */
export const parquetText = (shape: ParquetShape): ParquetText =>
  shape.kind === 'scalar' ? scalarText(shape.type) : { type: 'string', text: (value) => json(value, shape, 0) };

const quoted = (text: Sql): Sql => `CAST(to_json(${text}) AS VARCHAR)`;

const orNull = (text: Sql): Sql => `coalesce(${text}, 'null')`;

/** NULL for NULL. `depth` keeps the names of nested lambdas apart. */
function json(value: Sql, shape: ParquetShape, depth: number): Sql {
  const item = `item${depth}`;
  const inner = (part: Sql, itsShape: ParquetShape): Sql => orNull(json(part, itsShape, depth + 1));
  const joined = (list: Sql, each: Sql): Sql =>
    `array_to_string(list_transform(${list}, lambda ${item}: ${each}), ',')`;
  switch (shape.kind) {
    case 'scalar':
      return scalarJson(value, scalarText(shape.type));
    case 'list':
      return `'[' || ${joined(value, inner(item, shape.item))} || ']'`;
    case 'map': {
      const key = quoted(orNull(keyText(`${item}['key']`, shape.key, depth + 1)));
      const entry = `${key} || ':' || ${inner(`${item}['value']`, shape.value)}`;
      return `'{' || ${joined(`map_entries(${value})`, entry)} || '}'`;
    }
    case 'struct': {
      const members = shape.fields.flatMap(({ name, shape: field }, at) => [
        duckdb.text(`${at === 0 ? '{' : ','}${JSON.stringify(name)}:`),
        inner(`struct_extract_at(${value}, ${at + 1})`, field),
      ]);
      return `CASE WHEN ${value} IS NOT NULL THEN concat(${members.join(', ')}, '}') END`;
    }
  }
}

/** XSD's spelling, in which 1 BC is the year 0000. */
function isoMoment(text: Sql): Sql {
  const year = `CAST(split_part(moment, '-', 1) AS INTEGER) - 1`;
  const rest = `substr(replace(moment, ' BC', ''), instr(moment, '-'))`;
  const signed = `CASE WHEN ends_with(moment, ' BC') THEN replace(printf('-%04d', ${year}), '-0000', '0000') || ${rest} ELSE moment END`;
  return quoted(`replace(replace(list_transform([${text}], lambda moment: ${signed})[1], ' ', 'T'), '+00', 'Z')`);
}

const bare = (text: Sql): Sql => text;

/** Any other type is a string of its text. So are NaN and the infinities, which JSON does not have. */
const jsonByType: Partial<Record<ColumnType, (text: Sql, value: Sql) => Sql>> = {
  integer: bare,
  decimal: bare,
  boolean: bare,
  double: (text, value) =>
    `CASE WHEN isnan(${value}) THEN '"NaN"' WHEN isinf(${value}) THEN if(${value} > 0, '"INF"', '"-INF"') ELSE ${text} END`,
  date: isoMoment,
  dateTime: isoMoment,
};

const scalarJson = (value: Sql, { type, text }: ParquetText): Sql => (jsonByType[type] ?? quoted)(text(value), value);

/** A key of JSON is a string, whatever its type was. */
function keyText(key: Sql, shape: ParquetShape, depth: number): Sql {
  const text = json(key, shape, depth);
  if (shape.kind !== 'scalar') return text;
  return scalarText(shape.type).type === 'string' ? `CAST(${key} AS VARCHAR)` : `trim(${text}, '"')`;
}
