import { wholeRow } from '../../../plan/columns-together.js';
import type { Read } from '../../../plan/read.js';
import type { Sql } from '../../../sql/dialect.js';
import { duckdb, escapeGlob } from '../../../sql/duckdb-dialect.js';
import type { FileLoad, LoadedFiles } from '../file-load.js';
import { emptyInput } from '../input-file.js';
import { bufferOptions } from '../part-files.js';
import { rowNumberByOrder, TableFiller } from '../table-filler.js';
import type { Extraction } from './extraction.js';
import { joinLevels, type LevelTable } from './join-levels.js';
import { pathExtraction } from './path-extraction.js';
import { Position, type Sightings } from './path-matcher.js';
import { refuseUnknownKeys } from './refuse-unknown-keys.js';
import { RowCollector } from './row-collector.js';
import { type Cell, cellSeparator, type RowWriter, valueSeparator } from './row-writer.js';
import { scanJsonFile } from './scan-json-file.js';
import { shapeExtraction } from './shape-extraction.js';

/**
 * Copies the wanted values out of JSON files, a table for each array, and has the engine join those into rows.
 * DuckDB's own JSON reader is not used: it rounds decimals to doubles, and holds a whole document in memory.
 */
export async function loadJson(load: FileLoad): Promise<LoadedFiles> {
  const { read, files, options } = load;
  const { engine, limit } = options;
  const extraction = extractionOf(read);
  const sightings: Sightings = new Map();
  const root = new Position([extraction.root], sightings);
  const collector = new RowCollector(extraction, engine.workDir, limit ?? Number.POSITIVE_INFINITY);
  const starts: { path: string; firstRow: number }[] = [];
  for (const file of files) {
    if (collector.hasEnough) break;
    const firstRow = (collector.writers[0]?.rows ?? 0) + 1;
    if (await scanJsonFile(file, root, collector, load)) starts.push({ path: file.path, firstRow });
  }
  if (starts.length === 0) throw emptyInput(files.map(({ path }) => path));
  if (!collector.hasEnough) {
    const inputs = starts.length > 1 ? 'its inputs' : (starts[0]?.path as string);
    refuseUnknownKeys(
      extraction,
      sightings,
      collector.cells.some(({ isUsed }) => isUsed),
      inputs,
    );
  }

  const settings = { engine, extraction, together: read.together ?? [[wholeRow]] };
  const loadLevel = async (level: number, relation: string, most?: number): Promise<LevelTable> => {
    const below = extraction.levels.flatMap(({ parent }, child) => (parent === level ? [child] : []));
    const writer = collector.writers[level] as RowWriter;
    const columns = writer.cells.map((cell) => collector.cells.indexOf(cell));
    const own = { relation: below.length > 0 ? `${relation}_own` : relation, columns };
    const first = most === undefined ? '' : ` LIMIT ${most}`;
    await writer.parts.drain((paths) =>
      new TableFiller(engine, own.relation).append(selectParts(paths, writer, columns) + first),
    );
    const children: LevelTable[] = [];
    for (const child of below) children.push(await loadLevel(child, `${read.relation}_level_${child}`));
    return children.length > 0 ? joinLevels(relation, own, children, settings, most) : own;
  };
  await loadLevel(0, read.relation, limit);

  return {
    names: extraction.names,
    columns: extraction.columns.map(({ name }, at) => ({
      name,
      sql: `c${at}`,
      type: 'json',
      multiple: collector.cells[at]?.isMultiple,
    })),
    rowNumber: rowNumberByOrder,
    files: extraction.levels.length > 1 && starts.length > 1 ? await joinedStarts(starts, load) : starts,
    rows: await new TableFiller(engine, read.relation).countRows(),
  };
}

function extractionOf(read: Read): Extraction {
  if (read.from.kind === 'json') return shapeExtraction(read.from.shape, read);
  if (read.from.kind === 'jsonPath') return pathExtraction(read.from.iterator, read.needs);
  throw new Error(`A source of kind ${read.from.kind} is not a file.`);
}

function selectParts(paths: readonly string[], { cells, longest }: RowWriter, columns: readonly number[]): Sql {
  const fields = ["parent_row: 'BIGINT'", ...columns.map((at) => `f${at}: 'VARCHAR'`)];
  const values = ['parent_row', ...columns.map((at, own) => `${cellValue(`f${at}`, cells[own] as Cell)} AS c${at}`)];
  return `SELECT ${values.join(', ')} FROM read_csv(${duckdb.list(paths.map((path) => duckdb.text(escapeGlob(path))))},
columns = {${fields.join(', ')}}, delim = chr(${cellSeparator}), quote = '', escape = '', header = false, auto_detect = false,
parallel = false, hive_partitioning = false, ${bufferOptions(longest)})`;
}

function cellValue(field: Sql, { hasEscapes, isMultiple }: Cell): Sql {
  const unescaped = (text: Sql): Sql =>
    hasEscapes
      ? `CASE WHEN contains(${text}, '\\') THEN json_extract_string('"' || ${text} || '"', '$') ELSE ${text} END`
      : text;
  if (!isMultiple) return unescaped(field);
  return `list_transform(string_split(${field}, chr(${valueSeparator})), lambda item: ${unescaped('item')})`;
}

/** A file's first document is no longer its first row, once arrays have repeated the documents before it. */
async function joinedStarts(
  starts: NonNullable<LoadedFiles['files']>,
  { read, options }: FileLoad,
): Promise<LoadedFiles['files']> {
  const firsts = await options.engine.query(`SELECT own_row + 1 AS document, min(${rowNumberByOrder}) AS first_row
FROM ${read.relation} WHERE own_row + 1 IN (${starts.map(({ firstRow }) => firstRow).join(', ')}) GROUP BY own_row`);
  const rows = new Map(firsts.map((first) => [Number(first.document), Number(first.first_row)]));
  return starts.flatMap(({ path, firstRow }) =>
    rows.has(firstRow) ? [{ path, firstRow: rows.get(firstRow) as number }] : [],
  );
}
