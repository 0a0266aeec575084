import { QuadrilleError } from '../../../errors/quadrille-error.js';
import { howToSet } from '../file-settings.js';
import { filledCells, fitsUnder, type HeadRecord } from './choose-header.js';

/** Throws if a row above the header could be a record, as in a file that was sorted with its header. */
export function refuseRecordsAbove(
  header: HeadRecord,
  others: readonly HeadRecord[],
  { file, line }: { readonly file: string; readonly line: number },
): void {
  const fitting = others.filter((row) => fitsUnder(header, row));
  const below = fitting.filter(({ lastLine }) => lastLine > header.lastLine);
  // Digits sort before letters, so a header often ends up last, with no record below to show how full they are.
  const fullness = below.length > 0 ? below.map(filledCells) : [2];
  const enough = Math.min(Math.floor(filledCells(header) / 2) + 1, ...fullness);
  const record = fitting.find((row) => row.lastLine < header.lastLine && filledCells(row) >= enough);
  if (!record) return;
  const shown = JSON.stringify(record.cells.join(record.separator).slice(0, 80));
  throw new QuadrilleError(
    'records-above-header',
    `The header is on line ${line}, below rows that look like records, such as ${shown}.`,
    {
      place: { file, line: line - header.lastLine + record.lastLine },
      hint: `If they are records, move the header to the top. Titles need a property. ${howToSet('csv.titles=true')}`,
    },
  );
}
