import { QuadrilleError } from '../../errors/quadrille-error.js';
import { type InputFile, readHead } from '../bytes/input-file.js';
import { howToSet } from './file-settings.js';
import { maxHeadBytes } from './limits.js';

const byteOrderMarks: Readonly<Record<string, string>> = { efbb: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };

/** A byte-order mark decides, then `csv.encoding`. */
export function encodingOf(start: Uint8Array, declared = 'utf-8'): string {
  return byteOrderMarks[Buffer.from(start.subarray(0, 2)).toString('hex')] ?? new TextDecoder(declared).encoding;
}

/** The text of the first bytes of a file. What cannot be decoded is left for the reader of the whole to refuse. */
export function headText(bytes: Uint8Array, encoding: string, file: string): string {
  // Unless it streams, Node 20 reads windows-1252 as Latin-1, which has no €.
  const text = new TextDecoder(encoding).decode(bytes, { stream: true });
  if (!/^.?\0/s.test(text)) return text;
  throw new QuadrilleError('bad-encoding', 'This file is not text, or is UTF-16 without a byte-order mark.', {
    place: { file },
    hint: 'Save it as UTF-8, or set csv.encoding=utf-16le or csv.encoding=utf-16be.',
  });
}

/** As much of a file's start as may hold a header. */
export async function readHeadText(file: InputFile, declared?: string): Promise<string> {
  const bytes = await readHead(file, maxHeadBytes);
  return headText(bytes, encodingOf(bytes, declared), file.path);
}

export function encodingError(encoding: string, file: string, line?: number): QuadrilleError {
  return new QuadrilleError('bad-encoding', `This file has bytes that are not ${encoding.toUpperCase()}.`, {
    place: { file, line },
    hint: `Save it as UTF-8, or name its encoding. ${howToSet('csv.encoding=windows-1252')}`,
  });
}
