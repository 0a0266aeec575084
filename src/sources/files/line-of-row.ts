import { existsSync } from 'node:fs';
import type { Properties } from '../../catalog/properties.js';
import type { Read } from '../../plan/read.js';
import { inputFile } from '../bytes/input-file.js';
import { fileSettings } from './file-settings.js';
import { formatOf } from './format-of.js';

/** Undefined unless the file is on this machine, and its format has lines. */
export async function lineOfRow(
  read: Read,
  path: string,
  row: number,
  properties: Properties,
): Promise<number | undefined> {
  if (!existsSync(path)) return undefined;
  const file = inputFile(path);
  return formatOf(file, read.from).lineOfRow?.(file, row, read, fileSettings(properties, read.from));
}
