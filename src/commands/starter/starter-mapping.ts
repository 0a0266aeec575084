import type { Properties } from '../../catalog/properties.js';
import { resolveSecrets } from '../../catalog/properties.js';
import type { Engine } from '../../compute/engine.js';
import { QuadrilleError, usageError } from '../../errors/quadrille-error.js';
import { csvStarter } from '../../mapping/generate/csv-starter.js';
import { directMapping } from '../../mapping/generate/direct-mapping.js';
import { jsonStarter } from '../../mapping/generate/json-starter.js';
import { checkedBase, iriSafe, keySets } from '../../mapping/generate/sms-text.js';
import { type ColumnNeed, fold, matchColumn } from '../../plan/match-column.js';
import type { Read } from '../../plan/read.js';
import { expandInputs } from '../../sources/bytes/expand-inputs.js';
import { describeFiles, type FileDescription } from '../../sources/files/describe-files.js';
import type { LoadOptions } from '../../sources/source.js';
import { isRdfFile, type VirtualGraph } from '../graph/virtual-graph.js';
import { sampleColumns } from './sample-columns.js';

export interface Starter {
  readonly source: 'csv' | 'json' | 'database';
  /** SMS2 with comments. */
  readonly text: string;
  /** What the mapping leaves out. */
  readonly notes: readonly string[];
}

interface StarterOptions {
  /** A local one. */
  readonly engine: Engine;
  readonly signal: AbortSignal;
  /** Read the first rows, for the comments. */
  readonly sample: boolean;
}

const sampleRows = 1000;

const need = (name: string, mapping: string): ColumnNeed => ({
  reference: { kind: 'column', name, match: 'lenient' },
  mapping,
  optional: false,
});

/** The mapping that a source has when none is given, so that printing it and importing without it cannot disagree. */
export async function starterMapping(
  graph: VirtualGraph,
  { engine, signal, sample }: StarterOptions,
): Promise<Starter> {
  const { name, inputs } = graph;
  const properties = resolveSecrets(graph.properties);
  const base = checkedBase(graph.base ?? properties.base ?? `virtual://${iriSafe(name)}`);
  if (inputs.length === 0) return databaseStarter(properties, base, signal);
  const rdf = inputs.find(isRdfFile);
  if (rdf !== undefined) {
    throw usageError(
      `${rdf} is RDF, which takes no mapping.`,
      'A mapping is made for CSV, TSV, Parquet, JSON or a database.',
    );
  }

  const load: LoadOptions = {
    engine,
    properties,
    inputs,
    signal,
    limit: sampleRows,
    reject: async () => {},
    onProgress: () => {},
  };
  const described = await describeFiles(inputs, load);
  if (described.kind === 'json') return { source: 'json', text: jsonStarter(name, base, described.samples), notes: [] };
  const names = await allColumns(described.names, load);
  const needs = names.map((column) => need(column, 'starter'));
  const read: Read = { relation: 'sample', from: { kind: 'csv' }, mappings: ['starter'], needs, countsRows: true };
  const samples = sample ? await sampleColumns(read, graph, load) : undefined;
  const key = keySets(properties['unique.key.sets'])[0]?.map((part) => {
    const position = matchColumn({ ...need(part, name), optional: true }, { names });
    if (position !== undefined) return names[position] as string;
    throw new QuadrilleError('unknown-column', `unique.key.sets names "${part}", and the file has no such column.`, {
      hint: `Its columns are ${names.join(', ')}.`,
    });
  });
  const columns = names.map((column) => ({ name: column, ...samples?.get(column) }));
  return {
    source: 'csv',
    text: csvStarter({ name, base, columns, key, type: properties['csv.class']?.trim() }),
    notes: [],
  };
}

async function databaseStarter(properties: Properties, base: string, signal: AbortSignal): Promise<Starter> {
  if (properties['jdbc.url'] === undefined) {
    throw usageError(
      'There is no mapping, and no file or database to make one for.',
      'Name an input file, or give jdbc.url in the properties file.',
    );
  }
  const { describeDatabase } = await import('../../sources/sql/describe-database.js');
  const tables = await describeDatabase(properties, { signal }).catch(async (cause) => {
    if (cause.code !== 'unsupported-database') throw cause;
    const { productNames } = await import('../../sources/sql/vendors.js');
    const message = `A mapping can be generated only for ${productNames}.`;
    throw new QuadrilleError(cause.code, message, { hint: 'Write a mapping for this database.', cause });
  });
  if (tables.length === 0) {
    throw new QuadrilleError('no-tables', 'The database has no table to map.', {
      hint: "Check the user's privileges, and list other schemas in sql.schemas.",
    });
  }
  const withSchemas = properties['schema.in.generated.mappings']?.trim().toLowerCase() === 'true';
  return { source: 'database', ...directMapping(tables, base, withSchemas) };
}

/** With those of every other file, so that a column which only a later file has is not lost without a word. */
async function allColumns(first: readonly string[], load: LoadOptions): Promise<string[]> {
  const names = [...first];
  const seen = new Set(first.map(fold));
  for (const path of (await expandInputs(load.inputs)).slice(1)) {
    const described = await describeFiles([path], load).catch((error): FileDescription | undefined => {
      if (error.code !== 'empty-file') throw error;
      return undefined;
    });
    const more = described?.kind === 'csv' ? described.names.filter((name) => !seen.has(fold(name))) : [];
    for (const name of more) seen.add(fold(name));
    names.push(...more);
  }
  return names;
}
