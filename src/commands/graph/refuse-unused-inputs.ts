import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { resolveSecrets } from '../../catalog/properties.js';
import { listWords } from '../../errors/list-words.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { isSqlSource, type LogicalSource, ownPath, ownProperties } from '../../mapping/logical-source.js';
import type { Mapping } from '../../mapping/mapping.js';
import { expandInputs } from '../../sources/bytes/expand-inputs.js';
import { inputFile } from '../../sources/bytes/input-file.js';
import { fileSettings } from '../../sources/files/file-settings.js';
import type { FileFormat } from '../../sources/files/format.js';
import { formatOf } from '../../sources/files/format-of.js';
import { formatByName, formats, formatsOfKind, textFormat } from '../../sources/files/formats.js';
import type { VirtualGraph } from './virtual-graph.js';

/** A job's graph and its mappings, which RDF inputs do not have. */
interface Given {
  readonly graph: VirtualGraph;
  readonly mappings: readonly Mapping[];
  readonly sources: readonly LogicalSource[];
}

/** Gives the reason why a property has no use, if it has none. */
type Check = (given: Given, key: string, value: string) => Promise<string | undefined> | string | undefined;

/** Refuses an input file that no mapping reads, and a `csv.*` property that no input can use. */
export async function refuseUnusedInputs(graph: VirtualGraph, mappings: readonly Mapping[]): Promise<void> {
  const parents = mappings.flatMap(({ rules }) =>
    rules.flatMap(({ object }) => (object.kind === 'join' ? object.parent : [])),
  );
  const given = { graph, mappings, sources: [...new Set([...mappings.map(({ from }) => from), ...parents])] };
  await refuseUnreadInputs(given);
  const properties = resolveSecrets(
    Object.fromEntries(Object.entries(graph.properties).filter(([key]) => key.startsWith('csv.'))),
  );
  fileSettings(properties);
  for (const [key, value] of Object.entries(properties)) {
    const reason = await (checks[key] ?? isTaken)(given, key, value);
    if (reason === undefined) continue;
    throw new QuadrilleError('unused-property', `${key} would have no effect, since ${reason}.`, {
      kind: 'usage',
      hint: 'Remove it from the properties.',
    });
  }
}

async function refuseUnreadInputs(given: Given): Promise<void> {
  const { graph, sources } = given;
  if (sources.length === 0 || sources.some((from) => !isSqlSource(from) && ownPath(from) === undefined)) return;
  const unread = await firstUnread(graph.inputs, given);
  if (unread === undefined) return;
  const [reason, hint] = sources.every(isSqlSource)
    ? ['reads a database', 'Leave the file out, or map it with FROM CSV or FROM JSON.']
    : ['names its own source', 'Leave the file out, or name it in the rml:source of a mapping.'];
  throw new QuadrilleError('unused-input', `${unread} would not be read, since every mapping ${reason}.`, {
    kind: 'usage',
    hint,
  });
}

const patternsOf = (from: LogicalSource, { inputs }: VirtualGraph): readonly string[] =>
  isSqlSource(from) ? [] : [ownPath(from) ?? inputs].flat();

/** A pattern that finds nothing here stands for itself, since a cluster may have its files. */
async function filesOf(patterns: readonly string[]): Promise<string[]> {
  const found = [...new Set(patterns)].map((pattern) => expandInputs([pattern]).catch(() => [pattern]));
  return (await Promise.all(found)).flat();
}

async function firstUnread(patterns: readonly string[], { graph, sources }: Given): Promise<string | undefined> {
  if (patterns.length === 0) return undefined;
  const read = new Set(
    (await filesOf(sources.flatMap((from) => patternsOf(from, graph)))).map((path) => resolve(path)),
  );
  return (await filesOf(patterns)).find((path) => !read.has(resolve(path)));
}

/** One read takes one format, so its first file tells. Of a file on a cluster, only the name is known. */
async function formatRead(from: LogicalSource, graph: VirtualGraph): Promise<FileFormat> {
  const [path = ''] = await filesOf(patternsOf(from, graph).slice(0, 1));
  if ((await stat(path).catch(() => undefined))?.isFile()) return formatOf(inputFile(path), from);
  const named = formatByName(path);
  return named?.isMarked ? named : textFormat(from.kind, path);
}

const anyOf = (some: readonly FileFormat[]): string =>
  listWords(
    some.map(({ names }) => names[0]),
    'or',
  );

const isTaken: Check = async ({ graph, sources }, key, value) => {
  const takers = formats.filter(({ takes }) => takes(key));
  let reason = `no input is a ${anyOf(takers)} file`;
  for (const from of sources.filter(({ kind }) => takers.some(({ kinds }) => kinds.includes(kind)))) {
    const own = ownProperties(from)[key] ?? value;
    if (key === 'csv.encoding' ? own.toLowerCase() !== value.toLowerCase() : own !== value)
      reason = `the mapping sets ${JSON.stringify(own)} in its place`;
    else if ((await formatRead(from, graph)).takes(key)) return undefined;
  }
  return reason;
};

const anySource: Check = ({ mappings }) => (mappings.length > 0 ? undefined : 'RDF inputs take no mapping');

/** A generated mapping has the class, also when it was saved and is given back. */
const givesClass: Check = ({ graph, mappings, sources }, _, value) => {
  const objects = mappings.flatMap(({ rules }) => rules.map(({ object }) => object));
  const isGenerated = !graph.mapping && sources.some(({ kind }) => kind === 'csv');
  if (isGenerated || objects.some((one) => one.kind === 'constant' && one.term.value.endsWith(value.trim())))
    return undefined;
  return `only a mapping that is generated for a ${anyOf(formatsOfKind('csv'))} file takes it`;
};

/** Every other key is for the formats that take it. */
const checks: Readonly<Record<string, Check>> = {
  'csv.decimal': anySource,
  'csv.date.format': anySource,
  'csv.hash.function': anySource,
  'csv.class': givesClass,
  'csv.location': async (given, _, value) =>
    (await firstUnread([value], given)) && 'inputs are named after the mapping, and this file is not among them',
};
