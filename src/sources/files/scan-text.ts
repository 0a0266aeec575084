import { isUtf8 } from 'node:buffer';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { type InputFile, readChunks } from '../bytes/input-file.js';
import { encodingError } from './encoding.js';
import { maxRecordBytes } from './limits.js';

export interface TextBlock {
  /** UTF-8, with no byte-order mark. Only the bytes that are consumed have been checked. */
  readonly bytes: Buffer;
  /** The last block ends with a line feed of its own. */
  readonly last: boolean;
  /** The line of an offset, from 1. Offsets must not go back. */
  lineAt(offset: number): number;
}

export interface TextScanner {
  /** Gives the number of bytes that it is done with, and gets the rest again at the start of the next block. */
  consume(block: TextBlock): number | Promise<number>;
  /** Called after each block, once its bytes are known to be valid. True stops the scan. */
  settle(): Promise<boolean>;
  /** What to check where a record is too long. */
  readonly tooLongHint: string;
}

const lineFeed = 10;
const carriageReturn = 13;

/** Hands a file to `scanner` block by block, in bounded memory. */
export async function scanText(file: InputFile, encoding: string, scanner: TextScanner): Promise<void> {
  let rest: Buffer = Buffer.alloc(0);
  let line = 1;
  const step = async (chunk: Buffer, last: boolean): Promise<boolean> => {
    const bytes = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    const firstLine = line;
    let counted = 0;
    const lineAt = (offset: number): number => {
      line += countLines(bytes, counted, offset);
      counted = offset;
      return line;
    };
    const used = await scanner.consume({ bytes, last, lineAt });
    if (!isUtf8(bytes.subarray(0, used))) {
      throw encodingError(encoding, file.path, firstLine + countLines(bytes, 0, firstInvalid(bytes)));
    }
    lineAt(used);
    rest = bytes.subarray(used);
    if (rest.length <= maxRecordBytes) return scanner.settle();
    throw new QuadrilleError(
      'record-too-long',
      `A record is longer than the limit of ${maxRecordBytes / 2 ** 20} MiB.`,
      {
        place: { file: file.path, line },
        hint: scanner.tooLongHint,
      },
    );
  };
  for await (const chunk of utf8Chunks(file, encoding)) if (await step(chunk, false)) return;
  await step(Buffer.of(lineFeed), true);
}

async function* utf8Chunks(file: InputFile, encoding: string): AsyncGenerator<Buffer> {
  if (encoding === 'utf-8') {
    let first = true;
    for await (const chunk of readChunks(file)) {
      yield first && chunk.toString('hex', 0, 3) === 'efbbbf' ? chunk.subarray(3) : chunk;
      first = false;
    }
    return;
  }
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    for await (const chunk of readChunks(file)) yield Buffer.from(decoder.decode(chunk, { stream: true }));
    yield Buffer.from(decoder.decode());
  } catch (error) {
    throw error instanceof TypeError ? encodingError(encoding, file.path) : error;
  }
}

/** A line ends with LF, CRLF or CR. */
function countLines(bytes: Buffer, start: number, end: number): number {
  const span = bytes.subarray(start, end);
  let lines = 0;
  for (let at = span.indexOf(lineFeed); at >= 0; at = span.indexOf(lineFeed, at + 1)) lines++;
  for (let at = span.indexOf(carriageReturn); at >= 0; at = span.indexOf(carriageReturn, at + 1)) {
    if (bytes[start + at + 1] !== lineFeed) lines++;
  }
  return lines;
}

function firstInvalid(bytes: Buffer): number {
  const mended = Buffer.from(bytes.toString());
  return bytes.findIndex((byte, at) => byte !== mended[at]);
}
