import { createWriteStream } from 'node:fs';
import { mkdir, rm, truncate } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { ClusterEngine } from '../../compute/cluster-engine.js';
import { duckdb } from '../../relation/duckdb-dialect.js';
import type { ClusterFile } from './cluster-files.js';
import { fileKey, readFiles, sparkPaths } from './cluster-files.js';
import { rowId } from './number-rows.js';

/** Spark unpacks these as it reads them. */
const packed = /\.(gz|bz2|deflate|lz4|snappy|zst)$/;
const lineFeed = Buffer.from('\n');

/**
 * Copies files that only the cluster can reach into a folder on the client, and gives the copies' paths, which sort
 * as the files do. They travel as the bytes between line feeds, which Spark reads in splits whatever a file's size.
 */
export async function fetchFiles(
  cluster: ClusterEngine,
  files: readonly ClusterFile[],
  into: string,
): Promise<string[]> {
  const columns = [fileKey, '_metadata.file_block_start AS start', rowId, 'CAST(value AS BINARY) AS line'];
  await cluster.view('quadrille_lines', {
    kind: 'select',
    input: readFiles('text', sparkPaths(files), { lineSep: '\n' }),
    columns,
  });
  const lines = join(into, 'lines');
  await cluster.writeParquet('SELECT * FROM quadrille_lines', lines);
  const local = await cluster.local();
  const copies: string[] = [];
  for (const [at, { key, path, size }] of files.entries()) {
    const folder = join(into, String(at).padStart(10, '0'));
    const copy = join(folder, posix.basename(path).replace(packed, ''));
    await mkdir(folder);
    const select = `SELECT to_base64(line) AS line FROM ${duckdb.parquet([lines])} WHERE file = ${key} ORDER BY start, row_id`;
    const output = createWriteStream(copy);
    await pipeline(async function* () {
      for await (const rows of local.stream(select)) {
        yield Buffer.concat(rows.flatMap(({ line }) => [Buffer.from(line as string, 'base64'), lineFeed]));
      }
    }, output);
    // The last line may have had no line feed.
    if (!packed.test(path) && output.bytesWritten === size + 1) await truncate(copy, size);
    copies.push(copy);
  }
  await rm(lines, { recursive: true });
  return copies;
}
