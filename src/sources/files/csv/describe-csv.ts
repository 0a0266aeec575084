import type { InputFile } from '../../bytes/input-file.js';
import type { FileDescription } from '../../description.js';
import type { FileSettings } from '../file-settings.js';
import { readCsvHead } from './read-csv-head.js';
import type { HeadedFile } from './scan-records.js';
import { visitRecords } from './visit-records.js';

export async function describeCsv(file: InputFile, settings: FileSettings): Promise<FileDescription | undefined> {
  const head = await readCsvHead(file, [], settings);
  const names = head?.names.slice(0, await usedWidth({ ...file, head }));
  return names && { kind: 'csv', names, types: names.map(() => 'string') };
}

/** The number of columns, less those at the end that have neither a name nor any value. It may read the whole file. */
async function usedWidth(file: HeadedFile): Promise<number> {
  const { namedWidth, names } = file.head;
  let width = namedWidth;
  if (width === names.length) return width;
  await visitRecords(file, (record) => {
    if (record.fault === undefined) width = Math.max(width, record.cells.findLastIndex((cell) => cell?.trim()) + 1);
    return width >= names.length;
  });
  return Math.min(width, names.length);
}
