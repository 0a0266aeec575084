import type { Reject } from '../../../errors/reject.js';
import { literally } from './csv-dialect.js';
import type { CsvLayout } from './csv-layout.js';
import { doubtfulFooter, findFooter } from './footer.js';
import type { LeftOut } from './left-out.js';
import { type CsvRecord, isBlank, recordReader } from './record-reader.js';
import { type HeadedFile, type RecordBlock, scanRecords } from './scan-records.js';
import type { CsvHead } from './settle-csv-head.js';

export interface CsvFile extends HeadedFile {
  /** Where it has each loaded column. */
  readonly positions: readonly (number | undefined)[];
}

export interface Rewritten {
  /** Clean records in the target layout. A malformed one leaves an empty row, so that numbers stay true. */
  readonly records: Buffer;
  readonly rows: number;
  readonly rejects: readonly (Reject & { readonly row: number })[];
}

const excerptBytes = 4096;

/**
 * Writes a file's records again as RFC 4180. Those that are so already are only matched and copied, which is
 * ten times quicker than reading their cells. Blank rows are left out, and so is the footer that this gives.
 */
export async function rewriteCsv(
  file: CsvFile,
  target: CsvLayout,
  limit: number,
  take: (rewritten: Rewritten) => Promise<void>,
): Promise<LeftOut | undefined> {
  const { head } = file;
  const readRecord = recordReader(head);
  const clean = hasLayout(file, target) ? cleanRecord(head, target) : /(?!)/y;
  const spell = recordSpeller(file, target);
  let row = 0;
  let done: Rewritten;
  let leftOut: LeftOut | undefined;

  const consume = (block: RecordBlock): number => {
    const { bytes, text, last, lineAt } = block;
    const footer = last ? findFooter(head, block) : undefined;
    leftOut = footer?.leftOut;
    const stop = footer?.leftOut ? footer.start : block.stop;
    const cleanStop = footer?.start ?? stop;
    const pieces: string[] = [];
    const rejects: Rewritten['rejects'][number][] = [];
    const firstRow = row;
    let at = block.start;
    let copyFrom = at;
    while (at < stop && row < limit) {
      for (clean.lastIndex = at; at < cleanStop && row < limit && clean.test(text); row++) at = clean.lastIndex;
      const record = at < stop && row < limit ? readRecord(text, at, last) : undefined;
      if (!record) break;
      pieces.push(text.slice(copyFrom, at));
      if (!isBlank(record)) {
        const reason = at < cleanStop ? faultOf(record, head) : doubtfulFooter;
        pieces.push(spell(record.fault === undefined && reason === undefined ? record.cells : []));
        row++;
        if (reason !== undefined) {
          const value = bytes.toString('utf8', at, Math.min(record.end, at + excerptBytes)).replace(/[\r\n]+$/, '');
          rejects.push({ file: file.path, row, line: lineAt(at), value, reason });
        }
      }
      copyFrom = at = record.end;
    }
    const records =
      pieces.length === 0
        ? bytes.subarray(copyFrom, at)
        : Buffer.from(pieces.join('') + text.slice(copyFrom, at), 'latin1');
    done = { records, rows: row - firstRow, rejects };
    return at;
  };

  await scanRecords(file, { consume, settle: () => take(done).then(() => row >= limit) });
  return leftOut;
}

export function hasLayout({ head, positions }: CsvFile, layout: CsvLayout): boolean {
  const isAlike = head.separator === layout.separator && head.names.length === layout.width;
  return isAlike && positions.every((position, at) => position === layout.positions[at]);
}

/** Matches a record that is not blank, and that means the same in RFC 4180 as in its own dialect. */
function cleanRecord({ quote, escape: mark = '', spaced }: CsvHead, layout: CsvLayout): RegExp {
  const separator = literally(layout.separator);
  const bare = `${spaced ? '(?! )' : ''}[^"${separator}${literally(quote + mark)}\\r\\n]*`;
  const inner = `[^"${literally(mark)}]*`;
  const cell = quote === '"' ? `(?:"${inner}(?:""${inner}){0,10000}"|${bare})` : bare;
  const blank = `[${separator} \\t"]*[\\r\\n]`;
  return new RegExp(`(?!${blank})(?:${cell}${separator}){${layout.width - 1}}${cell}${literally(layout.lineEnd)}`, 'y');
}

function recordSpeller({ positions }: CsvFile, target: CsvLayout): (cells: readonly (string | undefined)[]) => string {
  const sources: (number | undefined)[] = Array(target.width).fill(undefined);
  for (const [column, place] of target.positions.entries()) if (place !== undefined) sources[place] = positions[column];
  return (cells) => {
    let line = '';
    for (let place = 0; place < sources.length; place++) {
      const source = sources[place];
      const cell = source === undefined ? undefined : cells[source];
      if (place > 0) line += target.separator;
      if (cell !== undefined) line += `"${cell.includes('"') ? cell.replaceAll('"', '""') : cell}"`;
    }
    return (line || '""') + target.lineEnd;
  };
}

function faultOf(record: CsvRecord, { names, namedWidth }: CsvHead): string | undefined {
  if (record.fault !== undefined) return record.fault;
  const { length } = record.cells;
  const count = `has ${length} ${length === 1 ? 'cell' : 'cells'}, where the table has ${namedWidth}`;
  if (length < namedWidth) return count;
  const hasMore = record.cells.some((cell, at) => at >= names.length && cell?.trim());
  return hasMore ? `${count} (a cell that holds the separator needs quotes)` : undefined;
}
