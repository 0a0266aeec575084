import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { LocalEngine } from '../../compute/compute.js';
import type { Sql } from '../../relation/dialect.js';
import { duckdb, escapeGlob } from '../../relation/duckdb-dialect.js';
import { toSql } from '../../relation/to-sql.js';
import type { Snapshot } from '../../snapshot/snapshot.js';
import { quadsFolder, snapshotQuads } from '../../snapshot/snapshot.js';

/** DuckDB's row group, so that each of our own is read once. */
const sliceRows = 122_880;

/** A whole snapshot as a FROM item. */
export const allOf = (snapshot: Snapshot): Sql => `(${toSql(snapshotQuads(snapshot).relation, duckdb)})`;

/**
 * Cuts a snapshot into FROM items of bounded size. The cuts depend on its files alone, so a resumed job finds the same
 * quads in each.
 */
export async function slicesOf(engine: LocalEngine, { folder, manifest }: Snapshot): Promise<Sql[]> {
  if (manifest.quads === 0) return [];
  const groups = await engine.query(
    `SELECT file_name AS file, row_group_num_rows AS size
     FROM parquet_metadata(${duckdb.text(`${escapeGlob(quadsFolder(folder))}/*.parquet`)})
     WHERE column_id = 0 ORDER BY file_name, row_group_id`,
  );
  const slices: Sql[] = [];
  let row = 0;
  for (const [at, { file, size }] of groups.entries()) {
    if (file !== groups[at - 1]?.file) row = 0;
    const table = `read_parquet(${duckdb.text(escapeGlob(String(file)))}, file_row_number = true, hive_partitioning = false)`;
    for (const end = row + Number(size); row < end; row = Math.min(end, row + sliceRows)) {
      slices.push(`(FROM ${table} WHERE file_row_number BETWEEN ${row} AND ${Math.min(end, row + sliceRows) - 1})`);
    }
  }
  return slices;
}

/** Writes the one column of `select` to a scratch file, which the caller removes. */
export async function spoolLines(engine: LocalEngine, select: Sql): Promise<{ path: string; lines: number }> {
  const path = join(engine.workDir, `${randomUUID()}.lines`);
  return { path, lines: await engine.writeLines(select, path) };
}

/** The one column of `select` as whole lines, in pieces of at most `bytes` and one line. */
export async function* linePieces(engine: LocalEngine, select: Sql, bytes: number): AsyncGenerator<Buffer> {
  const { path } = await spoolLines(engine, select);
  try {
    let started: Buffer[] = [];
    for await (const block of createReadStream(path, { highWaterMark: bytes }) as AsyncIterable<Buffer>) {
      const end = block.lastIndexOf(10) + 1;
      if (end > 0) {
        yield started.length > 0 ? Buffer.concat([...started, block.subarray(0, end)]) : block.subarray(0, end);
        started = [];
      }
      if (end < block.length) started.push(block.subarray(end));
    }
  } finally {
    await rm(path, { force: true });
  }
}
