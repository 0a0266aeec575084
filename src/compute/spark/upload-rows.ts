import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Sql } from '../../relation/dialect.js';
import { duckdb } from '../../relation/duckdb-dialect.js';
import { spark } from '../../relation/spark-dialect.js';
import type { Engine } from '../engine.js';
import type { SparkEngine } from './spark-engine.js';

const sparkTypes: Readonly<Record<string, string>> = { VARCHAR: 'STRING', 'VARCHAR[]': 'ARRAY<STRING>' };

/** Keeps rows of the local engine on the cluster, under `name`. The columns must be VARCHAR, VARCHAR[] or BIGINT. */
export async function uploadRows(local: Engine, select: Sql, cluster: SparkEngine, name: string): Promise<void> {
  const folder = await mkdtemp(join(local.workDir, 'upload-'));
  const format = "FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE_BYTES '16MB', FILE_SIZE_BYTES '8MB', OVERWRITE";
  await local.run(`COPY (${select}) TO ${duckdb.text(folder)} (${format})`);
  const columns = await local.query(`DESCRIBE ${select}`);
  const schema = columns.map(
    ({ column_name: column, column_type: type }) =>
      `${spark.identifier(column ?? '')} ${sparkTypes[type ?? ''] ?? type}`,
  );
  await cluster.upload(name, folder, schema.join(', '));
  await rm(folder, { recursive: true });
}
