import { createWriteStream } from 'node:fs';
import { mkdir, rm, truncate } from 'node:fs/promises';
import { dirname, join, posix } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { groupBy } from '../../collections/group-by.js';
import type { ClusterEngine } from '../../compute/cluster-engine.js';
import type { Frame } from '../../compute/frame.js';
import { duckdb } from '../../relation/duckdb-dialect.js';
import type { ClusterFile } from './cluster-files.js';
import { fileKey, readFiles, readsAsText, sparkPaths } from './cluster-files.js';
import { rowId } from './number-rows.js';

/** Spark unpacks these as it reads their text. */
const packed = /\.(gz|deflate|lz4|snappy)$/;
const sliceBytes = 2 ** 14;

/** A way for a file's bytes to travel, as rows of `file`, `start`, `row_id` and `part`. */
interface Route {
  frame(paths: readonly string[]): Frame;
  /** What follows each part. */
  readonly separator: Buffer;
}

/** Spark reads lines in splits, whatever a file's size. */
const asLines: Route = {
  frame: (paths) => ({
    kind: 'select',
    input: readFiles('text', paths, { lineSep: '\n' }),
    columns: [fileKey, '_metadata.file_block_start AS start', rowId, 'CAST(value AS BINARY) AS part'],
  }),
  separator: Buffer.from('\n'),
};

/** An executor holds the whole file, which Spark limits to 2 GB. */
const asStored: Route = {
  frame(paths) {
    const slices = `transform(sequence(1, length(whole), ${sliceBytes}), place -> substr(whole, place, ${sliceBytes}))`;
    // Each use of a column copies its bytes, and that of a lambda's variable does not.
    const columns = [
      fileKey,
      '0L AS start',
      `posexplode(transform(array(content), whole -> ${slices})[0]) AS (row_id, part)`,
    ];
    return { kind: 'select', input: readFiles('binaryFile', paths), columns };
  },
  separator: Buffer.alloc(0),
};

/** Copies files that only the cluster can reach into a folder on the client, and gives the copies' paths, which sort as the files do. */
export async function fetchFiles(
  cluster: ClusterEngine,
  files: readonly ClusterFile[],
  into: string,
): Promise<string[]> {
  const copies = files.map((file, at) => ({
    file,
    path: join(into, String(at).padStart(10, '0'), posix.basename(file.path).replace(packed, '')),
  }));
  const parts = join(into, 'parts');
  for (const [route, alike] of groupBy(copies, ({ file }) => (readsAsText(file) ? asLines : asStored))) {
    await cluster.view('quadrille_parts', route.frame(sparkPaths(alike.map(({ file }) => file))));
    await cluster.writeParquet('SELECT * FROM quadrille_parts', parts);
    const local = await cluster.local();
    for (const { file, path } of alike) {
      await mkdir(dirname(path));
      const select = `SELECT to_base64(part) AS part FROM ${duckdb.parquet([parts])} WHERE file = ${file.key} ORDER BY start, row_id`;
      const output = createWriteStream(path);
      await pipeline(async function* () {
        for await (const rows of local.stream(select)) {
          yield Buffer.concat(rows.flatMap(({ part }) => [Buffer.from(part as string, 'base64'), route.separator]));
        }
      }, output);
      // The last line may have had no line feed.
      if (!packed.test(file.path) && output.bytesWritten === file.size + 1) await truncate(path, file.size);
    }
    await rm(parts, { recursive: true });
  }
  return copies.map(({ path }) => path);
}
