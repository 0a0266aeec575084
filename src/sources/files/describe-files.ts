import type { ColumnType } from '../../plan/table.js';
import { expandInputs } from '../bytes/expand-inputs.js';
import { emptyInput, inputFile, readHead } from '../bytes/input-file.js';
import type { LoadOptions } from '../source.js';
import { readCsvHead } from './csv/read-csv-head.js';
import { usedWidth } from './csv/used-width.js';
import { encodingOf, headText } from './encoding.js';
import { fileSettings } from './file-settings.js';
import { sampleJson } from './json/sample-json.js';
import { maxHeadBytes } from './limits.js';
import { parquetSchemas } from './parquet/parquet-schemas.js';
import { parquetText } from './parquet/parquet-text.js';

export type FileDescription =
  /** CSV, TSV or Parquet, which `FROM CSV` reads. A column that has no name has the name `''`. */
  | { readonly kind: 'csv'; readonly names: readonly string[]; readonly types: readonly ColumnType[] }
  /** The top-level values in the first MiB, the last one cut short. Long numbers are rounded. */
  | { readonly kind: 'json'; readonly samples: readonly unknown[] };

const jsonName = /\.(json|jsonl|ndjson|geojson)(\.gz)?$/i;
const jsonStart = /^\s*(\{\s*"|\[\s*[[{"])/;

/** What the first of these files that is not empty holds, for writing a mapping of it. */
export async function describeFiles(
  inputs: readonly string[],
  { engine, properties }: Pick<LoadOptions, 'engine' | 'properties'>,
): Promise<FileDescription> {
  const settings = fileSettings(properties);
  const paths = await expandInputs(inputs);
  for (const path of paths) {
    const file = inputFile(path);
    if (file.format === 'parquet') {
      const [{ names = [], shapes = [] } = {}] = await parquetSchemas([path], engine);
      return { kind: 'csv', names, types: shapes.map((shape) => parquetText(shape).type) };
    }
    const bytes = await readHead(file, maxHeadBytes);
    const text = headText(bytes, encodingOf(bytes, settings.encoding), path);
    if (text.trim() && (jsonName.test(path) || jsonStart.test(text)))
      return { kind: 'json', samples: sampleJson(text, path) };
    const head = await readCsvHead(file, [], settings);
    const names = head?.names.slice(0, await usedWidth({ ...file, head }));
    if (names) return { kind: 'csv', names, types: names.map(() => 'string') };
  }
  throw emptyInput(paths);
}
