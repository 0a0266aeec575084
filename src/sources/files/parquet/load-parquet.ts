import { QuadrilleError } from '../../../errors/quadrille-error.js';
import { ownProperties } from '../../../mapping/logical-source.js';
import type { Read } from '../../../plan/read.js';
import type { ColumnType } from '../../../plan/table.js';
import type { Sql } from '../../../relation/scalar.js';
import { alignColumns } from '../align-columns.js';
import type { FileLoad, LoadedFiles } from '../format.js';
import { rowNumberByOrder, selectList, TableFiller } from '../table-filler.js';
import { columnAt, type ParquetFile, parquetSchemas, readParquet, refuseDamaged } from './parquet-schemas.js';
import { scalarTypes } from './parquet-shape.js';
import { parquetText } from './parquet-text.js';

/** Files in a row that have one schema, and so load in one statement. */
interface Batch {
  readonly file: ParquetFile;
  readonly positions: readonly (number | undefined)[];
  readonly paths: string[];
  rows: number;
}

export async function loadParquet({ read, files, options, onRows }: FileLoad): Promise<LoadedFiles> {
  const { engine, limit = Number.POSITIVE_INFINITY } = options;
  refuseTextSettings(read, files[0]?.path);
  const described = await parquetSchemas(
    files.map(({ path }) => path),
    engine,
  );
  const { names, loaded, positions } = alignColumns(read.needs, described);
  const batches: Batch[] = [];
  const starts: { path: string; firstRow: number }[] = [];
  let rows = 0;
  for (const [at, file] of described.entries()) {
    if (at > 0 && rows === limit) break;
    if (file.shapes !== described[at - 1]?.shapes) {
      batches.push({ file, positions: positions[at] ?? [], paths: [], rows: 0 });
    }
    const batch = batches.at(-1) as Batch;
    const taken = Math.min(file.rows, limit - rows);
    starts.push({ path: file.path, firstRow: rows + 1 });
    batch.paths.push(file.path);
    batch.rows += taken;
    rows += taken;
  }
  const columns = loaded.map((name, at) => ({ name, sql: `c${at}`, type: commonType(name, at, batches) }));
  const table = new TableFiller(engine, read.relation);
  let done = 0;
  for (const batch of batches) {
    const values = batch.positions.map((position) => textOf(batch.file, position));
    const first = options.limit === undefined ? '' : ` LIMIT ${batch.rows}`;
    await table
      .append(`SELECT ${selectList(values)} FROM ${readParquet(batch.paths, batch.file)}${first}`)
      .catch(refuseDamaged);
    done += batch.rows;
    onRows(done);
  }
  // A footer's sizes would count a value that repeats only once.
  const long = columns.filter(({ type }) => type === 'string' || type === 'binary');
  const [bytes = 0] = await table.totals([
    long.map(({ sql }) => `coalesce(sum(strlen(${sql})), 0)`).join(' + ') || 'min(0)',
  ]);
  return { names, columns, rowNumber: rowNumberByOrder, files: starts, rows, bytes };
}

/** Parquet has its own NULL, and its strings are UTF-8. */
function refuseTextSettings({ from, mappings }: Read, file: string | undefined): void {
  const settings = Object.entries(ownProperties(from));
  if (settings.every(([key, value]) => key === 'csv.encoding' && /^utf-?8$/i.test(value))) return;
  throw new QuadrilleError(
    'unused-property',
    `Mapping ${mappings[0]} gives its source a null marker, a dialect or an encoding, and Parquet takes none.`,
    { place: { file }, hint: 'Remove that setting from the source.' },
  );
}

/** The types that DuckDB cannot hand over as they are. */
const inexact: ReadonlyMap<string, string> = new Map([
  ['LONG_DECIMAL', 'decimals of more than 38 digits, which would be rounded'],
  ['VARIANT', 'values of the type VARIANT, whose numbers, times and bytes would be altered'],
]);

function textOf({ path, names, shapes }: ParquetFile, position = -1): Sql {
  const shape = shapes[position];
  if (!shape) return 'CAST(NULL AS VARCHAR)';
  const [held] = scalarTypes(shape).flatMap((type) => inexact.get(type) ?? []);
  if (!held) return parquetText(shape).text(columnAt(position));
  throw new QuadrilleError('unsupported-file', `Column "${names[position]}" holds ${held}.`, {
    place: { file: path },
    hint: 'Export that column as text.',
  });
}

/** A column of only NULLs has no type of its own. No other is widened, since one file would change another's terms. */
function commonType(name: string, column: number, batches: readonly Batch[]): ColumnType {
  const found = new Map<ColumnType, string>();
  for (const { file, positions } of batches) {
    const shape = file.shapes[positions[column] ?? -1];
    if (shape && (shape.kind !== 'scalar' || shape.type !== '"NULL"')) found.set(parquetText(shape).type, file.path);
  }
  if (found.size <= 1) return [...found.keys()][0] ?? 'string';
  const clash = [...found].map(([type, path]) => `${type} in ${path}`).join(', and ');
  throw new QuadrilleError('mixed-types', `The type of column "${name}" is ${clash}.`, {
    hint: 'Import these files one by one, or export them with one schema.',
  });
}
