import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { duckdb } from '../../relation/duckdb-dialect.js';
import type { Sql } from '../../relation/scalar.js';
import { spark } from '../../relation/spark-dialect.js';
import type { TextRow } from '../../relation/text-row.js';
import type { ClusterEngine } from '../cluster-engine.js';
import type { Engine } from '../engine.js';
import type { Field, Frame } from '../frame.js';

export interface Slicing {
  /** What the driver and the client hold at once. */
  readonly sliceBytes: number;
  /** How many queries may scan one table. */
  readonly scans: number;
}

interface Slice {
  readonly firstId: string;
  lastId: string;
  bytes: number;
}

/**
 * Brings rows to the client with no storage between them. Spark has no back-pressure past its driver, so the
 * executors keep the rows as small Parquet files, and the client asks for a few at a time.
 */
export async function fetchInSlices(
  engine: ClusterEngine,
  frame: Frame,
  folder: string,
  name: string,
  { sliceBytes, scans }: Slicing = { sliceBytes: 8e6, scans: 48 },
): Promise<void> {
  /** Each query scans its whole table, so a large one is first cut into smaller ones, or the time would be quadratic. */
  async function fetch(table: string, slices: readonly Slice[]): Promise<void> {
    const step = Math.ceil(slices.length / scans);
    for (let start = 0; start < slices.length; start += step) {
      const own = slices.slice(start, start + step);
      const select: Sql = `SELECT id, content FROM ${table} WHERE id BETWEEN ${own[0]?.firstId} AND ${own.at(-1)?.lastId}`;
      if (own.length > 1) {
        await engine.store(`${table}_${start}`, select);
        await fetch(`${table}_${start}`, own);
      } else {
        for (const { id, content } of await engine.query(select)) {
          await writeFile(join(folder, `${name}-${id}.parquet`), content as string, 'base64');
        }
      }
    }
    await engine.drop(table);
  }

  await mkdir(folder, { recursive: true, mode: 0o700 });
  const fields = await engine.describe(frame);
  const names = fields.map((field) => spark.identifier(field.name));
  const packed: Frame = { kind: 'python', input: frame, function: 'pack', columns: names, schema: 'content STRING' };
  const columns = ['monotonically_increasing_id() AS id', 'octet_length(content) AS bytes', 'content'];
  await engine.storeFrame(name, { kind: 'select', input: packed, columns });
  const files = await engine.query(`SELECT id, bytes FROM ${name}`);
  await fetch(name, slicesOf(files, sliceBytes));
  if (files.length === 0) await writeEmptyFile(await engine.local(), fields, folder);
}

function slicesOf(files: readonly TextRow[], sliceBytes: number): Slice[] {
  const slices: Slice[] = [];
  for (const file of files.toSorted((left, right) => Number(BigInt(left.id as string) - BigInt(right.id as string)))) {
    const [id, bytes, last] = [file.id as string, Number(file.bytes), slices.at(-1)];
    if (last && last.bytes + bytes <= sliceBytes) Object.assign(last, { lastId: id, bytes: last.bytes + bytes });
    else slices.push({ firstId: id, lastId: id, bytes });
  }
  return slices;
}

/** Readers need one file to learn the columns from. */
async function writeEmptyFile(local: Engine, fields: readonly Field[], folder: string): Promise<void> {
  const columns = fields.map(
    ({ name, type }) => `CAST(NULL AS ${type === 'long' ? 'BIGINT' : 'VARCHAR'}) AS ${duckdb.identifier(name)}`,
  );
  await local.writeParquet(`SELECT ${columns.join(', ')} LIMIT 0`, folder);
}
