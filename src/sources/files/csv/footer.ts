import { maxFooterBytes } from '../limits.js';
import { isAmount } from './amount.js';
import { type LeftOut, leftOutOf } from './left-out.js';
import { type CsvRecord, recordReader, toText } from './record-reader.js';
import { contentEnd, type RecordBlock } from './scan-records.js';
import type { CsvHead } from './settle-csv-head.js';

export interface Footer {
  /** Where its first row starts in the block's text. It runs to the end. */
  readonly start: number;
  /** Given under `csv.footer=true`. Otherwise its rows are data errors. */
  readonly leftOut?: LeftOut;
}

/** Completes a sentence that starts with the row. */
export const doubtfulFooter =
  'looks like a totals row or a note under the table (set csv.footer=true to leave it out, or csv.footer=false if it is a record)';

interface Row {
  /** Trimmed. */
  readonly cells: readonly string[];
  readonly start: number;
  readonly followsBlank: boolean;
}

const totalsWord =
  '(?:(?:grand |sub-? ?)?totals?(?: général| general| geral)?|sum|average|mean|(?:gesamt)?summe|(?:ins)?gesamt|(?:gesamt)?ergebnis|somme|suma|totale|totaal|totalt|summa|razem|celkem|итого|всего|合計|合计|总计)';
const totalsLabel = new RegExp(`^${totalsWord}\\s?:?$`, 'iu');
/** As in `Transactions Total` or `Summe 2024`, and also in many names. */
const totalsPhrase = new RegExp(`^${totalsWord}\\s|\\s${totalsWord}\\s?:?$`, 'iu');
const noteStart =
  /^(?:(?:sources?|notes?|quelle|hinweis|stand|fuente|fonte|bron)(?: \d+)?\s?:|(?:exported|generated|printed|downloaded|last updated)(?::| on\b| at\b| by\b| from\b| \d)|©|copyright |\(?\d+ (?:rows?|records?)\b|end of (?:report|file|data)|```$)/iu;

/** What a row could be, by its own cells. */
function kindOf(
  cells: readonly string[],
  { namedWidth }: CsvHead,
): 'totals' | 'phrase' | 'numbers' | 'note' | undefined {
  const [first = '', ...others] = cells.filter(Boolean);
  if (totalsLabel.test(first) && others.every(isAmount)) return 'totals';
  if (totalsPhrase.test(first) && others.length > 0 && others.every(isAmount)) return 'phrase';
  if (!cells[0]) return isAmount(first) && others.every(isAmount) ? 'numbers' : undefined;
  if (others.length === 0)
    return noteStart.test(first) || /\p{L}.*\s|\s.*\p{L}/u.test(first.slice(0, 200)) ? 'note' : undefined;
  return noteStart.test(first) && others.length + 1 < namedWidth ? 'note' : undefined;
}

const mayHaveFooter = (head: CsvHead): boolean => head.footer !== false && head.namedWidth > 1;

/** A quick test of the last lines of a file, with a character for each byte. False means that it has no footer. */
export function mayEndInFooter(tail: string, head: CsvHead): boolean {
  if (!mayHaveFooter(head)) return false;
  const lines = `${tail}\n`;
  const lineStart = (at: number): number => Math.max(lines.lastIndexOf('\n', at), lines.lastIndexOf('\r', at)) + 1;
  const end = contentEnd(lines, head);
  let start = lineStart(end - 1);
  // No total or note is this long, and a closer look would cost the whole file its quickest route.
  if (end - start > maxFooterBytes / 2) return false;
  // A record has an even number of quotes, unless one is stray.
  const isInQuotes = (): boolean => head.quote !== '' && lines.slice(start).split(head.quote).length % 2 === 0;
  while (start > 1 && isInQuotes()) start = lineStart(start - 2);
  if (start <= 1) return true;
  const record = recordReader(head)(lines, start, true);
  return !record || record.fault !== undefined || kindOf(record.cells.map(toText), head) !== undefined;
}

/** Finds the rows that look like totals and notes, and end the last block of a file. */
export function findFooter(head: CsvHead, block: RecordBlock): Footer | undefined {
  const end = contentEnd(block.text, head);
  if (!mayEndInFooter(block.text.slice(Math.max(0, end - maxFooterBytes), block.text.indexOf('\n', end) + 1), head))
    return undefined;
  const rows = rowsOf(block, head);
  // The first row of a file is a record, whatever it holds.
  const first = Math.max(1, rows.findLastIndex(({ cells }) => !kindOf(cells, head)) + 1);
  const { start } = rows.find((row, at) => at >= first && looksLikeFooter(row, rows.slice(0, at), head)) ?? {};
  if (start === undefined) return undefined;
  const lines = block.bytes.toString('utf8', start).split(/\r\n?|\n/);
  return { start, leftOut: head.footer ? leftOutOf(lines, block.lineAt(start), head.separator) : undefined };
}

function rowsOf({ text, start }: RecordBlock, head: CsvHead): Row[] {
  const readRecord = recordReader(head);
  const rows: Row[] = [];
  let followsBlank = false;
  for (let at = start; at < text.length; ) {
    const record = readRecord(text, at, true) as CsvRecord;
    // A malformed record stands as two words, which no footer row is.
    const cells = record.fault === undefined ? record.cells.map(toText) : ['malformed', 'record'];
    if (cells.some(Boolean)) rows.push({ cells, start: at, followsBlank });
    followsBlank = !cells.some(Boolean);
    at = record.end;
  }
  return rows;
}

function looksLikeFooter({ cells, followsBlank }: Row, above: readonly Row[], head: CsvHead): boolean {
  const column = (at: number): string[] => above.map((row) => row.cells[at] ?? '');
  const labelAt = cells.findIndex(Boolean);
  const label = cells[labelAt] as string;
  const isSetApart = followsBlank && !above.slice(1).some((row) => row.followsBlank);
  const gaps = head.names.filter((_, at) => !cells[at] && column(at).every(Boolean)).length;
  switch (kindOf(cells, head)) {
    case 'numbers':
      // A record that lacks only its first cell is common.
      return column(0).every(Boolean) && (head.footer === true || isSetApart || (gaps > 1 && above.length > 2));
    case 'totals':
      return head.footer === true || !column(labelAt).includes(label);
    case 'phrase':
      return (isSetApart || gaps > 0) && !column(labelAt).includes(label);
    default: {
      const isAmongNumbers = !isAmount(label) && column(labelAt).every(isAmount);
      const signs = [isSetApart, isAmongNumbers, noteStart.test(label), cells.length < head.namedWidth].filter(Boolean);
      return signs.length > 1 || (signs.length === 1 && gaps > 0);
    }
  }
}
