import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { LocalEngine } from '../../compute/compute.js';
import { filter, pick, sort, table } from '../../relation/build.js';
import { duckdb, escapeGlob } from '../../relation/duckdb-dialect.js';
import { quadColumns } from '../../relation/quads/quads.js';
import type { Relation } from '../../relation/relation.js';
import { column, expr } from '../../relation/scalar.js';
import type { Snapshot } from '../../snapshot/snapshot.js';
import { quadsFolder, snapshotQuads } from '../../snapshot/snapshot.js';

/** DuckDB's row group, so that each of our own is read once. */
const sliceRows = 122_880;

export const quadsIn = (snapshot: Snapshot): Relation => snapshotQuads(snapshot).relation;

/**
 * Cuts a snapshot into parts of bounded size. The cuts depend on its files alone, so a resumed job finds the same
 * quads in each.
 */
export async function slicesOf(engine: LocalEngine, { folder, manifest }: Snapshot): Promise<Relation[]> {
  if (manifest.quads === 0) return [];
  const footers = `parquet_metadata(${duckdb.text(`${escapeGlob(quadsFolder(folder))}/*.parquet`)})`;
  const chunks = table(footers, ['file_name', 'row_group_id', 'column_id', 'row_group_num_rows']);
  const firstColumns = filter(chunks, expr`${column('column_id')} = 0`);
  const groups = await engine.query(sort(firstColumns, [column('file_name'), column('row_group_id')]));
  const slices: Relation[] = [];
  let row = 0;
  for (const [at, { file_name: file, row_group_num_rows: size }] of groups.entries()) {
    if (file !== groups[at - 1]?.file_name) row = 0;
    const read = `read_parquet(${duckdb.text(escapeGlob(String(file)))}, file_row_number = true, hive_partitioning = false)`;
    const numbered = table(read, [...quadColumns, 'file_row_number']);
    for (const end = row + Number(size); row < end; row = Math.min(end, row + sliceRows)) {
      const isInSlice = expr`${column('file_row_number')} BETWEEN ${row} AND ${Math.min(end, row + sliceRows) - 1}`;
      slices.push(pick(filter(numbered, isInSlice), quadColumns));
    }
  }
  return slices;
}

/** Writes the one column of `lines` to a scratch file, which the caller removes. */
export async function spoolLines(engine: LocalEngine, lines: Relation): Promise<{ path: string; lines: number }> {
  const path = join(engine.workDir, `${randomUUID()}.lines`);
  return { path, lines: await engine.writeLines(lines, path) };
}

/** The one column of `lines` as whole lines, in pieces of at most `bytes` and one line. */
export async function* linePieces(engine: LocalEngine, lines: Relation, bytes: number): AsyncGenerator<Buffer> {
  const { path } = await spoolLines(engine, lines);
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
