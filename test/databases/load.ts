import { readFileSync } from 'node:fs';
import { afterAll, beforeAll } from 'vitest';
import { openLocalEngine } from '../../src/compute/open-engine.js';
import { importVirtualGraph } from '../../src/index.js';
import type { Read } from '../../src/plan/read.js';
import type { LoadOptions } from '../../src/sources/source.js';
import { loadDatabase } from '../../src/sources/sql/load-database.js';
import type { DatabaseServer } from '../services/database.js';
import type { Service } from '../services/service.js';
import { sortedLines } from '../support/graphs.js';
import { scratch } from '../support/scratch.js';

/** Runs a server for the enclosing tests. */
export function useServer(service: Service<DatabaseServer>) {
  const server = {} as DatabaseServer;
  beforeAll(async () => void Object.assign(server, await service.start()));
  afterAll(() => server.stop?.());
  return server;
}

/** A read of a table or a query, for a mapping named `m` and its place in the list. */
export const readOf = (source: string, columns: string[], at = 0): Read => ({
  relation: `read${at}`,
  from: /\s/.test(source) ? { kind: 'query', sql: source } : { kind: 'table', name: source },
  mappings: [`m${at}`],
  needs: columns.map((name) => ({
    reference: { kind: 'column', name, match: 'exact' },
    mapping: `m${at}`,
    optional: false,
  })),
  countsRows: false,
});

/** Gives each read's table, its rows as lists of text, and the sizes of its partitions. */
export async function loadAll(properties, reads: Read[], options: Partial<LoadOptions> = {}) {
  const engine = await openLocalEngine({ workDir: scratch()() });
  const sizes = Object.fromEntries(reads.map(({ relation }) => [relation, [] as number[]]));
  try {
    const tables = await loadDatabase(reads, {
      engine,
      properties,
      inputs: [],
      signal: new AbortController().signal,
      reject: async () => {},
      ...options,
      onProgress(progress) {
        if (progress.done) sizes[progress.relation][progress.partition] = progress.rows;
        options.onProgress?.(progress);
      },
    });
    const loaded = [];
    for (const [at, table] of tables.entries()) {
      const rows = await engine.query(`SELECT * FROM ${table.relation} ORDER BY ALL`);
      loaded.push({ table, rows: rows.map(Object.values), sizes: sizes[reads[at].relation] });
    }
    return loaded;
  } finally {
    await engine.close();
  }
}

export const load = async (properties, source: string, columns: string[], options: Partial<LoadOptions> = {}) =>
  (await loadAll(properties, [readOf(source, columns)], options))[0];

/** The sorted N-Triples that an SMS2 mapping gives for one query, where `:` is `urn:`. */
export async function triplesOf(properties, query: string, to: string, where = '', options = {}) {
  const output = scratch()('output.nt');
  const text = `PREFIX : <urn:> MAPPING :m FROM SQL { ${query} } TO { ${to} } WHERE { ${where} }`;
  await importVirtualGraph(output, { properties, mapping: { text } }, options);
  return sortedLines(readFileSync(output, 'utf8'));
}
