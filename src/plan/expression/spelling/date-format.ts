import { QuadrilleError } from '../../../errors/quadrille-error.js';

export type DateOrder = 'dmy' | 'mdy' | 'ymd';

export interface DateFormat {
  readonly order: DateOrder;
  /** Years may have two digits. */
  readonly shortYear?: boolean;
  /** The fields stand side by side, as in `ddMMyyyy`. */
  readonly compact?: boolean;
}

/** Reads `csv.date.format`: `DMY`, `dd/MM/yyyy` or `%d/%m/%Y`. A time of day may follow, and is ignored. */
export function parseDateFormat(format: string): DateFormat {
  const fields = format
    .replace(/%-?[de]/g, 'dd')
    .replace(/%-?[mbB]/g, 'mm')
    .replaceAll('%Y', 'yyyy')
    .replaceAll('%y', 'yy')
    .toLowerCase();
  const runs = fields.match(/d+|m+|y+/g)?.slice(0, 3) ?? [];
  const order = runs.map((run) => run[0]).join('');
  if (order !== 'dmy' && order !== 'mdy' && order !== 'ymd') {
    throw new QuadrilleError('bad-date-format', `csv.date.format is "${format}", which is not a date format.`, {
      hint: 'Give the order of day, month and year, as in dd/MM/yyyy, MM/dd/yy or DMY.',
    });
  }
  return { order, shortYear: runs.includes('yy'), compact: runs.join('').length > 3 && fields.includes(runs.join('')) };
}
