import { QuadrilleError } from '../../../errors/quadrille-error.js';
import { type ColumnNeed, fold } from '../../../plan/match-column.js';
import { howToSet } from '../file-settings.js';

/** A row that is not blank, as one separator splits it. */
export interface HeadRecord {
  readonly separator: string;
  readonly cells: readonly string[];
  readonly lastLine: number;
}

interface Candidate {
  readonly header: HeadRecord;
  /** How many needed names it has. */
  readonly fits: number;
  /** The share of the next rows that have its number of cells. */
  readonly agreement: number;
  readonly rows: number;
}

export const sampleRows = 20;

const isFilled = (cell: string): boolean => cell.trim() !== '';
export const filledCells = ({ cells }: HeadRecord): number => cells.filter(isFilled).length;
export const lineCount = ({ cells }: HeadRecord): number => cells.join('').split('\n').length;
export const namedWidth = ({ cells }: HeadRecord): number => cells.findLastIndex(isFilled) + 1;

/** Whether the row would be a well-formed record of this header's table. */
export const fitsUnder = (header: HeadRecord, row: HeadRecord): boolean =>
  row.cells.length >= namedWidth(header) && namedWidth(row) <= header.cells.length;

/** Picks the header among the rows that each separator gives. The first separator is the one that the name implies. */
export function chooseHeader(
  separators: readonly string[],
  read: (separator: string, count: number) => HeadRecord[],
  needs: readonly ColumnNeed[],
  path: string,
  mostTitles: number,
): HeadRecord | undefined {
  const wanted = new Set(needs.map(({ reference }) => fold(reference.name)));
  const fits = ({ cells }: HeadRecord): number => new Set(cells.map(fold).filter((name) => wanted.has(name))).size;
  // Most files start with their header, and are settled by that row alone.
  for (const separator of wanted.size > 1 ? separators : []) {
    const [first] = read(separator, 1);
    if (first && fits(first) === wanted.size) return first;
  }
  const candidates = separators.flatMap(
    (separator) => candidate(read(separator, mostTitles + sampleRows), fits, mostTitles) ?? [],
  );
  const most = Math.max(...candidates.map((found) => found.fits));
  const fitting = candidates.filter((found) => found.fits === most);
  const [best, next] = fitting
    .filter(({ header }) => header.cells.length > 1)
    // Decimal commas can make a table too, whose header is then the first record.
    .sort((left, right) => right.agreement - left.agreement || left.header.lastLine - right.header.lastLine);
  if (
    best &&
    next?.agreement === 1 &&
    next.rows > 0 &&
    next.header.lastLine === best.header.lastLine &&
    best.header.separator !== '\t'
  ) {
    const both = [best, next].map(({ header }) => JSON.stringify(header.separator)).join(' and by ');
    throw new QuadrilleError('ambiguous-separator', `This file reads as a table when split by ${both}.`, {
      place: { file: path, line: best.header.lastLine },
      hint: howToSet(
        [best, next].map(({ header }) => `csv.separator=${header.separator.replace('\t', '\\t')}`).join(' or '),
      ),
    });
  }
  return (best ?? fitting[0])?.header;
}

function candidate(
  records: readonly HeadRecord[],
  fits: (record: HeadRecord) => number,
  mostTitles: number,
): Candidate | undefined {
  const top = records.slice(0, mostTitles + 1);
  const header = byNames(top, fits) ?? byShape(top);
  if (!header) return undefined;
  const below = records.slice(records.indexOf(header) + 1).slice(0, sampleRows);
  const agreeing = below.filter((row) => fitsUnder(header, row));
  return { header, fits: fits(header), agreement: agreeing.length / (below.length || 1), rows: below.length };
}

function byNames(records: readonly HeadRecord[], fits: (record: HeadRecord) => number): HeadRecord | undefined {
  const scores = records.map(fits);
  const most = Math.max(1, ...scores);
  const fitting = records.filter((_, at) => scores[at] === most);
  // A title can be the very name of a column.
  const header = fitting.find((record) => filledCells(record) > 1) ?? fitting[0];
  if (!header || most > 1 || header.cells.length === 1) return header;
  // One name can also be a value. Then the true header is above it, and the rows between must not be lost.
  let top = records.indexOf(header);
  while (top > 0 && continues(records[top - 1] as HeadRecord, records[top] as HeadRecord)) top--;
  return (
    records.slice(top).find((record) => filledCells(record) >= filledCells(header) && filledCells(record) > 1) ?? header
  );
}

function continues(above: HeadRecord, below: HeadRecord): boolean {
  return above.cells.length === below.cells.length && above.lastLine + lineCount(below) === below.lastLine;
}

/** The first row that is neither a title nor a note above the table. */
function byShape(records: readonly HeadRecord[]): HeadRecord | undefined {
  const widths = records.map(({ cells }) => cells.length);
  const share = (width: number): number => widths.filter((other) => other === width).length;
  const [width = 1] = [...new Set(widths)].sort((left, right) => share(right) - share(left) || right - left);
  // Notes end with a blank row, and the row after it is the first to fill the table's width.
  const full = records.findIndex((record) => namedWidth(record) === width);
  const [note, afterNote] = [records[full - 1], records[full]];
  const hasNotes =
    note && afterNote && full < sampleRows / 2 && afterNote.lastLine - note.lastLine > lineCount(afterNote);
  if (hasNotes) return afterNote;
  // One word above rows of two cells may be the header of a column whose values hold commas.
  const isTitle = (record: HeadRecord): boolean =>
    /^# /.test(record.cells[0] ?? '') ||
    (namedWidth(record) === 1 && (width > 2 || record.cells.length > 1 || /\s/.test(record.cells[0] ?? '')));
  return (width > 1 && records.find((record) => !isTitle(record))) || records[0];
}
