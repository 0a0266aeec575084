import type { Read } from '../../plan/read.js';
import type { Table } from '../../plan/table.js';
import type { InputFile } from '../bytes/input-file.js';
import type { LoadOptions } from '../source.js';
import type { FileSettings } from './file-settings.js';

/** What the loader of each format gets. */
export interface FileLoad {
  readonly read: Read;
  /** At least one, in order. */
  readonly files: readonly InputFile[];
  readonly settings: FileSettings;
  readonly options: LoadOptions;
  /** Tells how many rows have been read so far. */
  onRows(rows: number): void;
}

export interface LoadedFiles extends Pick<Table, 'names' | 'columns' | 'rowNumber' | 'files' | 'malformed'> {
  readonly rows: number;
  /** About how much text the rows hold. */
  readonly bytes: number;
}
