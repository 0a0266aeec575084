import { RDF, XSD } from '../../src/rdf/vocabulary.js';
import { duckdb } from '../../src/relation/duckdb-dialect.js';
import { base, type Datatype, type Entity, type Property, type Workload } from './workload.js';

/** What one would write by hand for just these inputs: strict checks and canonical forms, with no other spellings. */
export const textMacros = String.raw`
CREATE MACRO as_string(x) AS CASE WHEN contains(x, '\') OR contains(x, '"') OR contains(x, chr(10)) OR contains(x, chr(13))
  THEN replace(replace(replace(replace(x, '\', '\\'), '"', '\"'), chr(10), '\n'), chr(13), '\r') ELSE x END;
CREATE MACRO as_path(x) AS CASE WHEN strlen(x) = length(x) THEN url_encode(x)
  ELSE url_decode(regexp_replace(url_encode(x), '%([0-7])', '%25\1', 'g')) END`;

const macros = String.raw`${textMacros};
CREATE MACRO checked(x, ok) AS CASE WHEN x IS NULL OR ok THEN x ELSE error('bad value ' || x) END;
CREATE MACRO as_integer(x) AS checked(x, try_cast(x AS BIGINT)::VARCHAR = x);
CREATE MACRO as_boolean(x) AS checked(x, x = 'true' OR x = 'false');
CREATE MACRO as_date(x) AS checked(x, strlen(x) = 10 AND try_cast(x AS DATE)::VARCHAR = x);
CREATE MACRO as_dateTime(x) AS checked(x, strlen(x) = 19 AND x LIKE '____-__-__T%' AND try_cast(x AS TIMESTAMP) IS NOT NULL);
CREATE MACRO as_decimal(x) AS CASE WHEN x LIKE '%.%0' THEN rtrim(rtrim(x, '0'), '.')
  ELSE checked(x, regexp_full_match(x, '-?(0|[1-9][0-9]*)(\.[0-9]+)?')) END;
CREATE MACRO as_double(x) AS regexp_replace(printf('%.14E', CAST(x AS DOUBLE)), '(\.[0-9]+?)0*E(?:\+|(-))0?', '\1E\2')`;

function line({ column, path, datatype }: Property, cell: (column: string) => string): string {
  const suffix = (type?: Datatype): string => (type ? `"^^<${XSD}${type}>` : '"');
  const object = path
    ? `<${base}${path}/', as_path(${column}), '>`
    : `"', as_${datatype ?? 'string'}(${cell(column)}), '${suffix(datatype)}`;
  return `CASE WHEN ${column} IS NOT NULL THEN concat(chr(10), subject, ' <${base}${column}> ${object} .') END`;
}

/** The statements that load and check the file, and the SELECT of its lines. */
export function floorSql(workload: Workload, csv: string): [setUp: string, lines: string] {
  const { columns, computed = {}, entities, hasLineBreaksInCells } = workload;
  const types = Object.keys(columns).map((name) => `${name}: 'VARCHAR'`);
  // The parallel reader refuses cells that hold line breaks and commas.
  const read = `read_csv(${duckdb.text(csv)}, header = true, auto_detect = false, quote = '"', escape = '"', parallel = ${!hasLineBreaksInCells}, columns = {${types}})`;
  const keyChecks = entities
    .filter(({ repeats }) => !repeats)
    .map(({ column }) => `SELECT CASE WHEN count(DISTINCT ${column}) < count(*) THEN error('no key') END FROM source`);
  const select = ({ path, column, className, properties, repeats }: Entity): string => {
    const items = [column, ...properties.map((one) => `${computed[one.column]?.sql ?? one.column} AS ${one.column}`)];
    const rows = `SELECT ${repeats ? 'DISTINCT ' : ''}${items.join(', ')} FROM source`;
    const lines = properties.map((one) => line(one, (name) => `${name}::VARCHAR`));
    return `SELECT concat(subject, ' <${RDF}type> <${base}${className}> .', ${lines.join(', ')})
      FROM (SELECT *, concat('<${base}${path}/', as_path(${column}), '>') AS subject FROM (${rows}))`;
  };
  return [
    [macros, `CREATE TABLE source AS FROM ${read}`, ...keyChecks].join(';\n'),
    entities.map(select).join(' UNION ALL '),
  ];
}
