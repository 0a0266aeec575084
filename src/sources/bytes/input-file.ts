import { closeSync, createReadStream, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { setImmediate as breathe } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';
import { QuadrilleError } from '../../errors/quadrille-error.js';

export interface InputFile {
  readonly path: string;
  readonly size: number;
  /** Told by its first bytes, whatever its name is. */
  readonly format: 'text' | 'gzip' | 'parquet';
}

const chunkBytes = 2 ** 20;
const saveAsCsv = 'Save the sheet as "CSV UTF-8", and import that.';
const unpack = 'Unpack it first. Only gzip is read directly.';

const refused: readonly {
  readonly start: RegExp;
  readonly name?: RegExp;
  readonly is: string;
  readonly hint: string;
}[] = [
  { start: /^504b0304/, name: /\.zip$/i, is: 'a zip archive', hint: unpack },
  { start: /^504b0304/, name: /\.ods$/i, is: 'an OpenDocument spreadsheet (.ods)', hint: saveAsCsv },
  { start: /^504b0304/, is: 'an Excel workbook (.xlsx) or another zip archive', hint: saveAsCsv },
  { start: /^d0cf11e0/, is: 'an Excel workbook (.xls)', hint: saveAsCsv },
  { start: /^/, name: /\.xls[xmb]$/i, is: 'named as an Excel workbook (.xlsx)', hint: saveAsCsv },
  { start: /^50415245(15|....0000)/, is: 'an encrypted Parquet file', hint: 'Export it without encryption.' },
  { start: /^28b52ffd/, is: 'compressed with zstd', hint: unpack },
  { start: /^425a683.314159/, is: 'compressed with bzip2', hint: unpack },
  { start: /^fd377a585a/, is: 'compressed with xz', hint: unpack },
];

export function inputFile(path: string): InputFile {
  const stats = statSync(path);
  if (!stats.isFile()) {
    throw new QuadrilleError(
      'unsupported-file',
      `${path} is a pipe or a device, and an input is read more than once.`,
      {
        hint: 'Save it as a file, and name that.',
      },
    );
  }
  const [first] = storedChunks(path, 8);
  const start = first?.toString('hex') ?? '';
  const refusal = refused.find((row) => row.start.test(start) && (row.name?.test(path) ?? true));
  if (refusal) {
    throw new QuadrilleError('unsupported-file', `${path} is ${refusal.is}, which cannot be read.`, {
      hint: refusal.hint,
    });
  }
  // A text may start with PAR1 too, but no control character follows it there.
  const isParquet = /^50415231(?!0[9ad])[01]/.test(start);
  return { path, size: stats.size, format: isParquet ? 'parquet' : start.startsWith('1f8b') ? 'gzip' : 'text' };
}

/** The file's content, unpacked, in new buffers that the caller may keep. */
export async function* readChunks({ path, size, format }: InputFile, bytes = chunkBytes): AsyncGenerator<Buffer> {
  if (format !== 'gzip') {
    for (const chunk of storedChunks(path, bytes)) {
      yield chunk;
      await breathe();
    }
    return;
  }
  try {
    yield* pipeline(createReadStream(path), createGunzip({ chunkSize: Math.min(bytes, size * 20) }), () => {});
  } catch (cause) {
    if (!(cause as NodeJS.ErrnoException).code?.startsWith('Z_')) throw cause;
    throw new QuadrilleError('damaged-file', `This gzip file is damaged or cut short: ${(cause as Error).message}.`, {
      place: { file: path },
      hint: 'Copy or download it again.',
      cause,
    });
  }
}

/** At least the first `bytes` of the content, or all of it. */
export async function readHead(file: InputFile, bytes: number): Promise<Buffer> {
  let head: Buffer = Buffer.alloc(0);
  for await (const chunk of readChunks(file, bytes)) {
    head = head.length > 0 ? Buffer.concat([head, chunk]) : chunk;
    if (head.length >= bytes) break;
  }
  return head;
}

/** The last `bytes` of a file as it is stored, with a character for each. */
export async function readTail({ path, size }: InputFile, bytes: number): Promise<string> {
  return (await buffer(createReadStream(path, { start: Math.max(0, size - bytes) }))).toString('latin1');
}

/** Synchronous, since the thread pool would cost more than a read from the page cache does. */
export function* storedChunks(path: string, bytes = chunkBytes, reuse = false): Generator<Buffer> {
  const descriptor = openSync(path, 'r');
  const shared = reuse ? Buffer.allocUnsafe(bytes) : undefined;
  try {
    for (let left = fstatSync(descriptor).size; ; ) {
      // At the expected end, one byte is enough to learn that nothing follows.
      const chunk = shared ?? Buffer.allocUnsafe(left < 0 ? bytes : Math.min(bytes, left + 1));
      const length = readSync(descriptor, chunk);
      if (length === 0) return;
      left -= length;
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}

export function emptyInput(paths: readonly string[]): QuadrilleError {
  return new QuadrilleError('empty-file', `${paths.length > 1 ? 'Every input' : paths[0]} is empty.`, {
    hint: 'Check the export that wrote it. Even with no rows, CSV has a header and JSON has brackets.',
  });
}
