import type { ColumnNeed } from '../../../plan/match-column.js';
import { type InputFile, readHead } from '../../bytes/input-file.js';
import type { FileSettings } from '../file-settings.js';
import { maxHeadBytes } from '../limits.js';
import { type CsvHead, settleCsvHead } from './settle-csv-head.js';

const usualHeadBytes = 65_536;
const enoughLines = 10;

export async function readCsvHead(
  file: InputFile,
  needs: readonly ColumnNeed[],
  settings: FileSettings,
): Promise<CsvHead | undefined> {
  const usual = await readHead(file, usualHeadBytes);
  const isEnough =
    usual.length < usualHeadBytes ||
    usual
      .toString('latin1')
      .trim()
      .split(/[\r\n]+/, enoughLines).length === enoughLines;
  return settleCsvHead(isEnough ? usual : await readHead(file, maxHeadBytes), file.path, needs, settings);
}
