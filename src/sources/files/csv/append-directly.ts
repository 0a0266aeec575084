import { setImmediate as breathe } from 'node:timers/promises';
import { readTail } from '../../bytes/input-file.js';
import type { FileSettings } from '../file-settings.js';
import { maxFooterBytes } from '../limits.js';
import type { TableFiller } from '../table-filler.js';
import { isStandard } from './csv-dialect.js';
import { type CsvLayout, selectCsv } from './csv-layout.js';
import { mayEndInFooter } from './footer.js';
import { measurePlainRecords } from './plain-records.js';
import type { CsvFile } from './rewrite-csv.js';

/** The engine would hold a vector for every column, loaded or not, to find blank rows. */
const widestDirect = 500;
const previewBlocks = 8;

/**
 * Has DuckDB read the file itself, and gives the number of its rows. Undefined leaves the table as it was.
 *
 * Strict mode is no proof. DuckDB joins `"a" "b"` into `a b`, and its threads guess where a record starts: a wrong
 * guess can lose, merge or invent rows with no error. So the file is measured meanwhile, and the rows stay only if
 * their number agrees, and with cells of several lines their size too.
 */
export async function appendDirectly(
  file: CsvFile,
  layout: CsvLayout,
  table: TableFiller,
  settings: FileSettings,
  signal: AbortSignal,
): Promise<number | undefined> {
  const { path, compression, head } = file;
  const isPlain = !compression && head.encoding === 'utf-8' && isStandard(head) && head.lineEnd !== '\r';
  if (!isPlain || head.linesAbove !== Number(settings.header) || head.names.length > widestDirect) return undefined;
  if (mayEndInFooter(await readTail(file, maxFooterBytes), head)) return undefined;
  const preview = await measurePlainRecords(file, signal, previewBlocks);
  if (!preview) return undefined;
  const isSized = preview.hasMultilineCells;
  const select = selectCsv({ paths: [path], layout, header: settings.header, areParts: false, isSized }, settings);
  const totals = ['count(*)', isSized ? 'coalesce(sum(cell_bytes), 0)' : '0'];
  const before = await table.totals(totals);
  return table.appendIfRight(select, async (inserting) => {
    const [inserted, measured] = await Promise.allSettled([
      inserting,
      breathe().then(() => measurePlainRecords(file, signal)),
    ]);
    if (measured.status === 'rejected') throw measured.reason;
    const expected = measured.value;
    if (!expected || (expected.hasMultilineCells && !isSized)) return undefined;
    if (inserted.status === 'rejected') {
      if (/^(Invalid Input|Not implemented|Conversion) Error/.test(inserted.reason.message)) return undefined;
      throw inserted.reason;
    }
    const [rows, bytes] = (await table.totals(totals)).map((total, at) => total - (before[at] as number));
    return rows === expected.rows && (!isSized || bytes === expected.cellBytes) ? rows : undefined;
  });
}
