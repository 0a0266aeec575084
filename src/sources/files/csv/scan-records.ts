import type { InputFile } from '../../bytes/input-file.js';
import { maxFooterBytes } from '../limits.js';
import { scanText, type TextBlock } from '../scan-text.js';
import type { CsvDialect } from './csv-dialect.js';
import type { CsvHead } from './settle-csv-head.js';

export interface HeadedFile extends InputFile {
  readonly head: CsvHead;
}

export interface RecordBlock extends TextBlock {
  /** The whole lines of `bytes`, with a character for each byte. */
  readonly text: string;
  /** What comes before this is the header, or stands above it. */
  readonly start: number;
  /** Records that start here or later wait for the next block, so that the last block holds any footer. */
  readonly stop: number;
}

export interface RecordScanner {
  /** Gives the offset after the records that it took. */
  consume(block: RecordBlock): number;
  /** As for `scanText`. */
  settle(): Promise<boolean>;
}

/** A spreadsheet may write rows of bare separators under its last cell. */
const mostBlankBytes = 2 ** 20;

/** Hands a CSV file to `scanner` block by block, each starting at a record. */
export function scanRecords(file: HeadedFile, { consume, settle }: RecordScanner): Promise<void> {
  const lineEnd = /\r\n?|\n/g;
  let { linesAbove } = file.head;
  return scanText(file, file.head.encoding, {
    consume(block) {
      const { bytes, last } = block;
      // A CR at the very end is left, since it may be half of a CRLF.
      const text = bytes.toString(
        'latin1',
        0,
        Math.max(bytes.lastIndexOf(10), bytes.subarray(0, -1).lastIndexOf(13)) + 1,
      );
      let start = 0;
      for (lineEnd.lastIndex = 0; linesAbove > 0 && lineEnd.test(text); linesAbove--) start = lineEnd.lastIndex;
      const end = bytes.length - text.length > maxFooterBytes ? bytes.length : contentEnd(text, file.head);
      const held = Math.min(text.length, Math.max(end - maxFooterBytes, text.length - mostBlankBytes));
      return consume({ ...block, text, start, stop: last ? text.length : held });
    },
    settle,
    tooLongHint:
      'Look for a quote on that line that is never closed. If quotes are plain text here, set csv.quote to nothing.',
  });
}

/** The offset after the last character that a blank row could not have. */
export function contentEnd(text: string, { separator, quote }: CsvDialect): number {
  const blanks = ` \t\r\n${Buffer.from(separator).toString('latin1')}${quote}`;
  let end = text.length;
  while (end > 0 && blanks.includes(text.charAt(end - 1))) end--;
  return end;
}
