import type { ClusterEngine, Field, Frame, Settings } from '../../compute/cluster-engine.js';
import type { Sql } from '../../relation/dialect.js';
import { spark } from '../../relation/spark-dialect.js';
import type { TextRow } from '../../relation/text-row.js';
import type { Connection } from '../sql/connection.js';
import { mysqlGeometry } from '../sql/mysql/mysql-geometry.js';
import { postgresTypes } from '../sql/postgres/postgres-type.js';
import { rowsName, sourceColumn, withRows } from '../sql/select-rows.js';
import type { Session } from '../sql/session.js';
import type { NaturalType, ResultColumn, Vendor } from '../sql/vendor.js';
import type { JdbcSource } from './jdbc-source.js';
import { columnType } from './spark-types.js';

/** Marks the digits of a 32-bit float that was widened to 64. */
export const widenedMark = 'f';

/** As much of a database session as describing and partitioning need, through the cluster's connection. */
export function remoteSession(
  engine: ClusterEngine,
  source: JdbcSource,
  vendor: Vendor,
  connection: Connection,
): Session {
  const frame = (select: Sql, options?: Settings): Frame => source(`(\n${select}\n) AS quadrille_query`, options);
  const query = async (select: Sql): Promise<TextRow[]> => {
    const fields = await engine.describe(frame(select));
    // As text, so that Spark rounds and shifts nothing.
    const customSchema = fields.map(({ name }) => `${spark.identifier(name)} STRING`).join(', ');
    return engine.collect(frame(select, { customSchema }));
  };
  const describe = async (select: Sql): Promise<ResultColumn[]> => {
    const fields = await engine.describe(frame(select));
    const types =
      connection.vendor === 'mysql'
        ? await mysqlTypes(select, fields, (probe) => engine.describe(frame(probe)))
        : await askPostgresTypes(select, fields, query);
    return fields.map(({ name }, position) => ({ ...(types[position] as NaturalType), name }));
  };
  // Spark sends every statement as a subquery, which an EXPLAIN cannot be.
  return { vendor: { ...vendor, estimateRows: undefined }, connection, query, describe } as Session;
}

/** Spark's types do not tell `money` from a float or an interval from text, so the server is asked. */
async function askPostgresTypes(
  select: Sql,
  fields: readonly Field[],
  query: Session['query'],
): Promise<NaturalType[]> {
  // COALESCE turns a domain into its base type.
  const oids = fields.map((_, at) => `CAST(pg_typeof(COALESCE(${sourceColumn(at)}, NULL)) AS oid)`);
  const noRows = `(SELECT 1) AS one LEFT JOIN (SELECT * FROM ${rowsName} LIMIT 0) AS no_rows ON true`;
  const statement = `SELECT array_to_string(ARRAY[${oids.join(', ')}], ',') AS oids FROM ${noRows}`;
  const [row] = await query(withRows({ select, columns: fields as never }, statement));
  const types = (row?.oids ?? '')
    .split(',')
    .map((oid, at) => ({ dataTypeID: Number(oid), dataTypeModifier: fields[at]?.type === 'boolean' ? 1 : -1 }));
  return postgresTypes(types, query);
}

/** Where Spark's type is in doubt, the types of expressions over the column settle it. */
async function mysqlTypes(
  select: Sql,
  fields: readonly Field[],
  describe: (select: Sql) => Promise<Field[]>,
): Promise<NaturalType[]> {
  const probe = async (doubted: string, expression: (column: Sql) => Sql): Promise<readonly Field[]> => {
    if (!fields.some(({ type }) => type === doubted)) return fields;
    const list = fields.map(({ type }, at) => `${type === doubted ? expression(sourceColumn(at)) : '0'} AS n${at}`);
    return describe(
      withRows({ select, columns: fields as never }, `SELECT ${list.join(', ')}, 0 * 1 AS small FROM ${rowsName}`),
    );
  };
  // BIGINT UNSIGNED reads as a decimal. Its negative is a plain BIGINT, and a decimal's stays a decimal.
  const negatives = await probe('decimal', (column) => `-${column}`);
  // MariaDB's driver calls a BIT of any width a boolean. COALESCE keeps that, where TINYINT(1) loses it.
  const coalesced = await probe('boolean', (column) => `COALESCE(${column})`);
  // MariaDB types a product by its digits, and only that of one bit fits an INT.
  const products = await probe('boolean', (column) => `-${column} * 1000000`);
  const isWideBit = (at: number): boolean =>
    coalesced[at]?.type === 'boolean' && products[at]?.type === 'long' && products.at(-1)?.type === 'integer';
  return fields.map((field, at) =>
    isWideBit(at) ? bitString : mysqlType(field.type === 'decimal' ? (negatives[at] as Field) : field),
  );
}

const spatialName = /^(?:GEOM\w+|(?:MULTI)?(?:POINT|LINESTRING|POLYGON))$/;

const bitString: NaturalType = { type: 'integer', select: (column) => `${column} + 0` };

function mysqlType(field: Field): NaturalType {
  const type = columnType(field);
  // Spark 4 names the database's type, and Spark 3.5 only marks a wide BIT.
  const { jdbcClientType, binarylong } = JSON.parse(field.metadata);
  if (type === 'boolean') return { type, select: (column) => `${column} + 0` };
  if (jdbcClientType === 'BIT' || binarylong) return bitString;
  if (spatialName.test(jdbcClientType)) return mysqlGeometry;
  if (type === 'binary') return { type, select: (column) => `HEX(${column})` };
  if (type !== 'double') return { type };
  // Not every driver tells FLOAT from DOUBLE. Only a FLOAT prints as another value than it holds.
  const isExact = (column: Sql): Sql => `CAST(${column} AS CHAR) * 1e0 = ${column} * 1e0`;
  return { type, select: (column) => `CONCAT(IF(${isExact(column)}, '', '${widenedMark}'), ${column} * 1e0)` };
}
