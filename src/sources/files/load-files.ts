import { QuadrilleError } from '../../errors/quadrille-error.js';
import { type LogicalSource, ownPath, ownProperties } from '../../mapping/logical-source.js';
import type { Read } from '../../plan/read.js';
import type { Table } from '../../plan/table.js';
import { expandInputs } from '../bytes/expand-inputs.js';
import { FileWatch } from '../bytes/file-watch.js';
import { inputFile } from '../bytes/input-file.js';
import { sliceLongRows } from '../slice-long-rows.js';
import type { LoadOptions, LoadTables } from '../source.js';
import { fileSettings } from './file-settings.js';
import type { FileLoad, LoadedFiles } from './format.js';

/** Loads CSV, Parquet and JSON files into a local engine. All reads see one state of them, or the load fails. */
export const loadFiles: LoadTables = async (reads, options) => {
  const paths = await onceForEachInput(reads, options.inputs, expandInputs);
  return new FileWatch(paths.flat()).around(async () => {
    const tables: Table[] = [];
    for (const [at, read] of reads.entries()) tables.push(await loadRead(read, paths[at] as string[], options));
    return tables;
  });
};

/** What `find` gives for each read's patterns. Reads with the same ones share the answer, and so the same files. */
export async function onceForEachInput<Found>(
  reads: readonly Read[],
  inputs: readonly string[],
  find: (patterns: readonly string[]) => Promise<Found>,
): Promise<Found[]> {
  const keys = reads.map(({ from }) => JSON.stringify(inputPatterns(from, inputs)));
  const found = new Map<string, Found>();
  for (const key of new Set(keys)) found.set(key, await find(JSON.parse(key)));
  return keys.map((key) => found.get(key) as Found);
}

/** The paths and globs of a logical source: its own, or else the job's. */
function inputPatterns(from: LogicalSource, inputs: readonly string[]): readonly string[] {
  const patterns = [ownPath(from) ?? inputs].flat();
  if (patterns.length > 0) return patterns;
  throw new QuadrilleError(
    'no-input',
    `The mapping reads a ${from.kind === 'csv' ? 'CSV' : 'JSON'} file, and none was named.`,
    {
      kind: 'usage',
      hint: 'Name the input files after the mapping.',
    },
  );
}

async function loadRead(read: Read, paths: readonly string[], options: LoadOptions): Promise<Table> {
  const { relation, from } = read;
  const settings = fileSettings({ ...options.properties, ...ownProperties(from) });
  const files = paths.map(inputFile);
  const report = (rows: number, done = false): void =>
    options.onProgress({ relation, partition: 0, partitions: 1, rows, done });
  const { rows, bytes, ...loaded } = await loadFormat({ read, files, settings, options, onRows: report });
  report(rows, true);
  return sliceLongRows({ relation, keys: [], ...loaded, ...settings.spellings }, { rows, bytes }, options.engine);
}

async function loadFormat(load: FileLoad): Promise<LoadedFiles> {
  const { read, files } = load;
  const parquet = files.find(({ format }) => format === 'parquet');
  if (!parquet) {
    if (read.from.kind === 'csv') return (await import('./csv/load-csv.js')).loadCsv(load);
    return (await import('./json/load-json.js')).loadJson(load);
  }
  const text = files.find(({ format }) => format !== 'parquet');
  if (read.from.kind === 'csv' && !text) return (await import('./parquet/load-parquet.js')).loadParquet(load);
  const clash = read.from.kind === 'csv' ? `${text?.path} is not` : 'the mapping reads JSON';
  throw new QuadrilleError('unsupported-file', `${parquet.path} is a Parquet file, and ${clash}.`, {
    hint: 'Import Parquet files on their own, with a FROM CSV mapping.',
  });
}
