import { fold } from '../../plan/match-column.js';
import { expandInputs } from '../bytes/expand-inputs.js';
import { type InputFile, inputFile } from '../bytes/input-file.js';
import type { FileDescription } from '../description.js';
import type { LoadOptions } from '../source.js';
import { emptyInput } from './empty-input.js';
import { readHeadText } from './encoding.js';
import { type FileSettings, fileSettings } from './file-settings.js';
import type { FileFormat } from './format.js';
import { markedFormat } from './format-of.js';
import { formatByName, formats, textFormat } from './formats.js';

/** What the first file that is not empty holds. A table also gets the columns that only later files have. */
export async function describeFiles(
  inputs: readonly string[],
  { engine, properties }: Pick<LoadOptions, 'engine' | 'properties'>,
): Promise<FileDescription> {
  const settings = fileSettings(properties);
  const paths = await expandInputs(inputs);
  let all: FileDescription | undefined;
  for (const path of paths) {
    const file = inputFile(path);
    const format = markedFormat(file) ?? (await likelyTextFormat(file, settings));
    const described = await format.describe(file, settings, engine);
    all = all ? withMoreColumns(all, described) : described;
    if (all && all.kind !== 'csv') break;
  }
  if (!all) throw emptyInput(paths);
  return all;
}

/** Any text can be delimited, so that is what is left. */
async function likelyTextFormat(file: InputFile, { encoding }: FileSettings): Promise<FileFormat> {
  const text = await readHeadText(file, encoding);
  const named = formatByName(file.path);
  return named?.textStart
    ? named
    : (formats.find(({ textStart }) => textStart?.test(text)) ?? textFormat('csv', file.path));
}

function withMoreColumns(first: FileDescription, later: FileDescription | undefined): FileDescription {
  if (first.kind !== 'csv' || later?.kind !== 'csv') return first;
  const seen = new Set(first.names.map(fold));
  const isNew = (_: unknown, at: number): boolean => !seen.has(fold(later.names[at] as string));
  return {
    kind: 'csv',
    names: [...first.names, ...later.names.filter(isNew)],
    types: [...first.types, ...later.types.filter(isNew)],
  };
}
