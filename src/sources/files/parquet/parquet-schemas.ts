import { resolve } from 'node:path';
import { QuadrilleError } from '../../../errors/quadrille-error.js';
import type { Sql } from '../../../sql/dialect.js';
import type { Engine, TextRow } from '../../../sql/engine.js';
import { pathList } from '../part-files.js';

export interface ParquetFile {
  readonly path: string;
  readonly rows: number;
  readonly names: readonly string[];
  /** DuckDB's names. */
  readonly types: readonly string[];
  /** The columns whose decimals have more than 38 digits, which DuckDB would round to doubles. */
  readonly tooPrecise: readonly string[];
}

/** An INT96 time has nanoseconds and any year, which no one type of DuckDB's holds. */
export const readParquet = (paths: readonly string[]): Sql =>
  `read_parquet(${pathList(paths)}, hive_partitioning = false, int96_as = 'struct')`;

/** Reads the footers. Files with one schema are described once. */
export async function parquetSchemas(paths: readonly string[], engine: Engine): Promise<ParquetFile[]> {
  const ask = (select: Sql): Promise<TextRow[]> => engine.query(select).catch(refuseDamaged);
  const footers =
    await ask(`SELECT file_name, num_rows, signature, too_precise FROM parquet_file_metadata(${pathList(paths)})
JOIN (SELECT file_name, md5(CAST(list((name, type, duckdb_type, num_children, repetition_type) ORDER BY column_id) AS VARCHAR)) AS signature,
  to_json(coalesce(list(name) FILTER (WHERE precision > 38), [])) AS too_precise
FROM parquet_schema(${pathList(paths)}) GROUP BY file_name) USING (file_name)`);
  const byPath = new Map(footers.map((footer) => [resolve(footer.file_name as string), footer]));
  const described = new Map<unknown, TextRow[]>();
  const files: ParquetFile[] = [];
  for (const path of paths) {
    const { signature, num_rows: rows, too_precise: tooPrecise } = byPath.get(resolve(path)) as TextRow;
    const columns = described.get(signature) ?? (await ask(`DESCRIBE FROM ${readParquet([path])}`));
    described.set(signature, columns);
    files.push({
      path,
      rows: Number(rows),
      names: columns.map((column) => column.column_name as string),
      types: columns.map((column) => column.column_type as string),
      tooPrecise: JSON.parse(tooPrecise as string),
    });
  }
  return files;
}

/** Our statements are sound, so what the engine cannot name is a fault of the file. */
export function refuseDamaged(cause: QuadrilleError): never {
  if (cause.code !== 'engine') throw cause;
  throw new QuadrilleError('damaged-file', `A Parquet input cannot be read. ${cause.message}`, {
    hint: 'Copy or export the file again.',
    cause,
  });
}
