import { afterAll } from 'vitest';
import { openLocalEngine } from '../../src/compute/open-engine.js';
import { loadFiles } from '../../src/sources/files/load-files.js';
import { scratch } from '../support/scratch.js';

let opening: ReturnType<typeof openLocalEngine> | undefined;
afterAll(async () => (await opening)?.close());

export function sharedEngine() {
  opening ??= openLocalEngine({ workDir: scratch()(), memoryLimit: '512MB' });
  return opening;
}

/** A name that ends with `?` is allowed to be unbound. */
export const needsOf = (names: string[], match = 'lenient') =>
  names.map((name) => ({
    reference: { kind: 'column', name: name.replace(/\?$/, ''), match },
    mapping: 'test',
    optional: name.endsWith('?'),
  }));

/** Loads these files as the table `loaded`. A lone content is the file data.csv. */
export async function loadTable(files, names: string[], { from = { kind: 'csv' }, together, match, ...options } = {}) {
  const contents = typeof files === 'string' || files instanceof Uint8Array ? { 'data.csv': files } : files;
  const path = scratch(contents);
  const rejects = [];
  const read = {
    relation: 'loaded',
    from: 'path' in from ? { ...from, path: path(from.path) } : from,
    needs: needsOf(names, match),
    together,
  };
  const [table] = await loadFiles([read], {
    engine: options.engine ?? (await sharedEngine()),
    properties: {},
    inputs: Object.keys(contents).map(path),
    signal: new AbortController().signal,
    reject: async (found) => void rejects.push(...found),
    onProgress: () => {},
    ...options,
  });
  return { table, rejects };
}

/** Gives the rows in the order of their numbers, each with the named columns' values. */
export async function load(files, names: string[], options = {}) {
  const engine = await sharedEngine();
  const { table, rejects } = await loadTable(files, names, options);
  const fold = (name: string) => name.replace(/\?$/, '').trim().toLowerCase();
  const values = names.map((name) => table.columns.find((column) => fold(column.name) === fold(name))?.sql ?? 'NULL');
  const select = `SELECT to_json(struct_pack(${[table.rowNumber, ...values].map((sql, at) => `v${at} := ${sql}`)})) AS cells`;
  const found = await engine.query(`${select} FROM ${table.relation} ORDER BY ${table.rowNumber}`);
  const numbered = found.map(({ cells }) => Object.values(JSON.parse(cells)));
  return { table, rejects, rows: numbered.map((row) => row.slice(1)), numbers: numbered.map(([number]) => number) };
}

/** The rows of files that must have no data error. */
export async function rowsOf(...args: Parameters<typeof load>) {
  const { rows, rejects } = await load(...args);
  if (rejects.length > 0) throw new Error(`Rejected: ${JSON.stringify(rejects)}`);
  return rows;
}

function shapeOf(part) {
  if (typeof part === 'string') return { kind: 'value', variable: part.slice(1) };
  if (Array.isArray(part))
    return part.length === 1 ? { kind: 'array', item: shapeOf(part[0]) } : { kind: 'tuple', items: part.map(shapeOf) };
  const members = Object.entries(part).map(([key, value]) => ({
    key: key[0] === '?' ? { variable: key.slice(1) } : key,
    value: shapeOf(value),
  }));
  return { kind: 'object', members };
}

/** The options that read JSON by this sample document. */
export const sample = (document) => ({ from: { kind: 'json', shape: shapeOf(document) }, together: [] });
