import { setImmediate as breathe } from 'node:timers/promises';
import type { FileSettings } from '../file-settings.js';
import { storedChunks } from '../input-file.js';
import { isStandard, literally } from './csv-dialect.js';
import type { CsvFile } from './rewrite-csv.js';

/** The engine would hold a vector for every column, loaded or not, to find blank rows. */
const widestPlain = 500;
/** A longer line is left to the rewriter. V8 makes strings of this size quickly. */
const blockBytes = 2 ** 16;

const quote = 0x22;
const lineFeed = 10;
const carriageReturn = 13;

/** Whether the file starts as one that the engine may read itself. */
export function looksPlain({ path, format, head }: CsvFile, settings: FileSettings): boolean {
  const isPlain = format === 'text' && head.encoding === 'utf-8' && isStandard(head) && head.lineEnd !== '\r';
  if (!isPlain || head.linesAbove !== Number(settings.header) || head.names.length > widestPlain) return false;
  const [first] = lineBlocks(path);
  return first !== undefined && hasPlainQuotes(first, head.separator.charCodeAt(0));
}

/**
 * The number of lines that are not blank, if each is a record. Even in strict mode, DuckDB joins `"a" "b"` into
 * `a b` and drops a space after a lone CR. Its threads guess where a record starts, and a wrong guess can lose,
 * merge or invent rows with no error. So its rows count only if the file passes here, with the same number.
 */
export async function countPlainRecords({ path, head }: CsvFile, signal: AbortSignal): Promise<number | undefined> {
  const separator = head.separator.charCodeAt(0);
  const spaces = head.separator === '\t' ? ' *' : '[ \\t]*';
  const cell = `(?:"[ \\t]*"|${spaces})`;
  const blank = new RegExp(`${cell}(?:${literally(head.separator)}${cell})*\\r?\\n`, 'y');
  const isBlank = (text: string, at: number): boolean => {
    blank.lastIndex = at;
    return blank.test(text);
  };
  let records = -head.linesAbove;
  let blocks = 0;
  for (const text of lineBlocks(path)) {
    if (text === undefined || text.includes('\r ') || !hasPlainQuotes(text, separator)) return undefined;
    for (let at = 0; at < text.length; at = text.indexOf('\n', at) + 1) {
      const first = text.charCodeAt(at);
      if ((first > quote && first !== separator) || !isBlank(text, at)) records++;
    }
    if (++blocks % 128 === 0) await breathe(undefined, { signal });
  }
  return records;
}

/** Whole lines, with a character for each byte. Undefined stands for a line that is too long. */
function* lineBlocks(path: string): Generator<string | undefined> {
  let rest = '';
  let isFirst = true;
  for (const chunk of storedChunks(path, blockBytes, true)) {
    const start = isFirst && chunk.toString('hex', 0, 3) === 'efbbbf' ? 3 : 0;
    const first = chunk.indexOf(lineFeed) + 1;
    const last = chunk.lastIndexOf(lineFeed) + 1;
    if (first === 0 && chunk.length === blockBytes) return yield undefined;
    if (!isFirst && first > 0) yield rest + chunk.toString('latin1', 0, first);
    if (last > 0) yield chunk.toString('latin1', isFirst ? start : first, last);
    rest = (last > 0 ? '' : rest) + chunk.toString('latin1', Math.max(start, last));
    isFirst = false;
  }
  yield `${rest}\n`;
}

/** Whether each quote encloses a cell, or is doubled in one, on a single line. */
function hasPlainQuotes(lines: string, separator: number): boolean {
  let lineEnd = -1;
  for (let at = lines.indexOf('"'); at >= 0; at = lines.indexOf('"', at + 1)) {
    const before = at === 0 ? lineFeed : lines.charCodeAt(at - 1);
    if (before !== separator && before !== lineFeed && before !== quote) return false;
    if (lineEnd < at) lineEnd = lines.indexOf('\n', at);
    at = lines.indexOf('"', at + 1);
    if (at < 0 || at > lineEnd) return false;
    const after = lines.charCodeAt(at + 1);
    if (after !== separator && after !== lineFeed && after !== carriageReturn && after !== quote) return false;
  }
  return true;
}
