import type { DecimalComma } from '../../../plan/table.js';
import { digitsOfAmount } from './amount.js';

const digitsWithComma = /^(?:\d+|\d{1,3}(?:[. ]\d{3})+)(?:,\d+)?$/;
const onlyAsDecimal = /,(?!\d{3}(?:\D|$))|[. ]\d{3},|^\D*0,/;

/** Whether some cell of this text may be a number with a comma, which saves reading the cells of most files. */
export const mayHoldCommaNumber = (text: string, separator: string): boolean =>
  (separator === ',' ? /["'][^"',\n]{0,30}\d,\d/ : /\d,\d/).test(text);

/** A column of numbers of which over half have a comma, and one a comma that cannot mark thousands. */
export function findDecimalComma(
  names: readonly string[],
  records: readonly (readonly string[])[],
): DecimalComma | undefined {
  for (const [at, column] of names.entries()) {
    const cells = records.map((record) => record[at]?.trim() ?? '');
    const numbers = cells.filter((cell) => /\d/.test(cell));
    const withComma = numbers.filter((cell) => cell.includes(','));
    if (
      withComma.length * 2 <= numbers.length ||
      !numbers.every((cell) => digitsWithComma.test(digitsOfAmount(cell) ?? ''))
    )
      continue;
    const value = withComma.find((cell) => onlyAsDecimal.test(cell));
    if (value !== undefined) return { column, row: cells.indexOf(value) + 1, value };
  }
  return undefined;
}
