import type { InputFile } from '../input-file.js';
import { scanText } from '../scan-text.js';
import { recordReader, wholeLines } from './record-reader.js';
import type { CsvHead } from './settle-csv-head.js';

/** The number of columns, less those at the end that have neither a name nor any value. It may read the whole file. */
export async function usedWidth(file: InputFile, head: CsvHead): Promise<number> {
  let width = head.namedWidth;
  if (width === head.names.length) return width;
  const readRecord = recordReader(head);
  await scanText(file, head.encoding, {
    consume: ({ bytes, last, lineAt }) => {
      const text = wholeLines(bytes);
      let at = 0;
      while (at < text.length) {
        const record = readRecord(text, at, last);
        if (!record) break;
        const used = record.fault === undefined ? record.cells.findLastIndex((cell) => cell?.trim()) + 1 : 0;
        if (used > width && lineAt(at) > head.linesAbove) width = used;
        at = record.end;
      }
      return at;
    },
    settle: async () => width >= head.names.length,
    tooLongHint: 'Look for a quote on that line that is never closed.',
  });
  return Math.min(width, head.names.length);
}
