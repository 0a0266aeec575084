import type { Sql } from '../../relation/scalar.js';
import { spark } from '../../relation/spark-dialect.js';
import type { LocalEngine } from '../compute.js';

const sparkTypes: Readonly<Record<string, string>> = { VARCHAR: 'STRING', 'VARCHAR[]': 'ARRAY<STRING>' };
const format = "FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE_BYTES '16MB', FILE_SIZE_BYTES '8MB', OVERWRITE";

/** Writes rows as Parquet files that each fit one request. Gives their schema, in Spark's DDL. */
export async function writeUpload(local: LocalEngine, select: Sql, folder: string): Promise<string> {
  await local.copy(select, folder, format);
  const columns = await local.query(`DESCRIBE ${select}`);
  return columns
    .map(
      ({ column_name: name, column_type: type }) => `${spark.identifier(name ?? '')} ${sparkTypes[type ?? ''] ?? type}`,
    )
    .join(', ');
}
