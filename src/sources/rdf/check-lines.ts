import { once } from 'node:events';
import { statSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import { Worker } from 'node:worker_threads';
import { canonicalLinesInBytes } from './line-grammar.js';
import { type ByteRange, type LineCheck, oddSigns, rangeChunks } from './odd-signs.js';
import { maxLineBytes, type Signs } from './parse-lines.js';

// V8 matches a line three times as fast as the engine's RE2. So a pass here leaves the engine only the odd lines to match.

/** Less is checked sooner than a thread starts. */
const bytesPerThread = 32e6;

const lineCheck = (holdsGraphs: boolean): LineCheck => ({
  pattern: canonicalLinesInBytes(holdsGraphs),
  signs: ['\\u', '\\U', '\\t', '\\', '\t', '  ', '# ', '_:', '"@'],
  maxLineBytes,
});

/** Reads `content` to its end, so that its checksum is compared. */
export async function checkStream(
  content: AsyncIterator<Buffer>,
  holdsGraphs: boolean,
  signal?: AbortSignal,
): Promise<Signs> {
  async function* chunks(): AsyncGenerator<Buffer> {
    for (let next = await content.next(); !next.done; next = await content.next()) {
      signal?.throwIfAborted();
      yield next.value;
    }
    yield Buffer.from('\n');
  }
  const signs = await oddSigns(chunks(), lineCheck(holdsGraphs));
  for await (const _ of chunks());
  return signs;
}

/** For files that are not packed. */
export async function checkFiles(paths: readonly string[], holdsGraphs: boolean, signal?: AbortSignal): Promise<Signs> {
  const files = paths.map((path) => ({ path, start: 0, end: statSync(path).size }));
  const bytes = files.reduce((sum, { end }) => sum + end, 0);
  // A second read pays only from the page cache.
  if (bytes > totalmem() / 2) return undefined;
  const check = lineCheck(holdsGraphs);
  if (bytes < bytesPerThread) return oddSigns(rangeChunks(files), check);
  const threads = Math.min(availableParallelism(), Math.ceil(bytes / bytesPerThread));
  const program = new URL('./check-lines-worker.js', import.meta.url);
  const workers = shares(files, Math.ceil(bytes / threads)).map(
    (ranges) => new Worker(program, { execArgv: [], workerData: { ranges, check } }),
  );
  try {
    return allSigns(await Promise.all(workers.map(async (worker) => (await once(worker, 'message', { signal }))[0])));
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}

export const allSigns = (parts: readonly Signs[]): Signs =>
  parts.every((signs) => signs !== undefined) ? [...new Set(parts.flat())] : undefined;

/** Cuts the files into lists of ranges that hold `size` bytes each. */
function shares(files: readonly ByteRange[], size: number): ByteRange[][] {
  const lists: ByteRange[][] = [];
  let room = 0;
  for (const { path, end } of files) {
    for (let start = 0; start < end; ) {
      if (room === 0) lists.push([]);
      room ||= size;
      const length = Math.min(room, end - start);
      lists.at(-1)?.push({ path, start, end: start + length });
      start += length;
      room -= length;
    }
  }
  return lists;
}
