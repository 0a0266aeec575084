import { existsSync } from 'node:fs';
import type { Read } from '../../../plan/read.js';
import { inputFile } from '../../bytes/input-file.js';
import type { Properties } from '../../source.js';
import { fileSettings } from '../file-settings.js';
import { readCsvHead } from './read-csv-head.js';
import { isBlank } from './record-reader.js';
import { visitRecords } from './visit-records.js';

/** As many as a spreadsheet holds. Reading further would keep the user waiting for an error. */
const mostRows = 2 ** 20;

/** The line on which a record starts, found by reading the file again. Undefined unless it is CSV on this machine. */
export async function lineOfRecord(
  path: string,
  row: number,
  { from, needs }: Read,
  properties: Properties,
): Promise<number | undefined> {
  const file = from.kind === 'csv' && row <= mostRows && existsSync(path) ? inputFile(path) : undefined;
  if (!file || file.format === 'parquet') return undefined;
  const head = await readCsvHead(file, needs, fileSettings(properties, from));
  if (!head) return undefined;
  let [rows, line] = [0, undefined as number | undefined];
  await visitRecords({ ...file, head }, (record, start, { lineAt }) => {
    if (!isBlank(record) && ++rows === row) line = lineAt(start);
    return rows === row;
  });
  return line;
}
