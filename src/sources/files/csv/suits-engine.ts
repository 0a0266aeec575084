import { setImmediate as breathe } from 'node:timers/promises';
import type { FileSettings } from '../file-settings.js';
import { storedChunks } from '../input-file.js';
import { isStandard } from './csv-dialect.js';
import type { CsvFile } from './rewrite-csv.js';

/** The engine would hold a vector for every column, loaded or not, to find blank rows. */
const widestDirect = 500;

/** Whether DuckDB, reading the file itself, will either give the right rows or refuse it. */
export async function suitsEngine({ path, format, head }: CsvFile, settings: FileSettings): Promise<boolean> {
  const isPlain = format === 'text' && head.encoding === 'utf-8' && isStandard(head) && head.lineEnd !== '\r';
  if (!isPlain || head.linesAbove !== Number(settings.header) || head.names.length > widestDirect) return false;
  let seam = Buffer.alloc(0);
  let isFirst = true;
  for (const chunk of storedChunks(path, undefined, true)) {
    if (isFirst && hasMultilineCell(chunk)) return false;
    if (isMisread(chunk) || isMisread(Buffer.concat([seam, chunk.subarray(0, 2)]))) return false;
    seam = Buffer.from(chunk.subarray(-2));
    isFirst = false;
    await breathe();
  }
  return true;
}

/**
 * DuckDB joins `"a" "b"` into `a b`, and keeps the quotes of a cell that has two spaces before it.
 * Both searches start from the quote, which is rare, so they take a few milliseconds for 100 MB.
 */
const isMisread = (bytes: Buffer): boolean => bytes.includes('" "') || bytes.lastIndexOf('  "') >= 0;

/** Its threads guess where records start, and then mostly refuse such a file. Not trying saves that time. */
function hasMultilineCell(start: Buffer): boolean {
  return start
    .toString('latin1', 0, 65_536)
    .split('"')
    .some((piece, at) => at % 2 === 1 && piece.includes('\n'));
}
