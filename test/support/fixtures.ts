import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { describeError, importVirtualGraph } from '../../src/index.js';
import { expectSameGraph } from './graphs.js';
import { scratch } from './scratch.js';

const root = fileURLToPath(new URL('../fixtures/cases', import.meta.url));

export const fixtureNames = readdirSync(root).sort();

/** Imports into a file, and checks that the job's count is the file's. */
export async function importToText(graph, options = {}) {
  const output = scratch()('out.nq');
  const result = await importVirtualGraph(output, graph, options).catch((error) => {
    expect(existsSync(output), 'a failed job wrote its target').toBe(false);
    throw error;
  });
  const text = readFileSync(output, 'utf8');
  expect(result.triples).toBe(text.split('\n').length - 1);
  return { text, result };
}

/**
 * A fixture is a folder with `mapping.*`, `data*` files, and optionally `source.properties` and `options.json`.
 * It has either `expected.nq`, or `error.txt`, each line of which the error must contain.
 */
export async function runFixture(name: string, options = {}) {
  const files = readdirSync(join(root, name)).sort();
  const paths = (pattern: RegExp) => files.filter((file) => pattern.test(file)).map((file) => join(root, name, file));
  const read = (file: string) => (files.includes(file) ? readFileSync(join(root, name, file), 'utf8') : undefined);
  const graph = [...paths(/^source\.properties$/), ...paths(/^mapping\./), ...paths(/^data/)];
  const imported = importToText(graph, { ...JSON.parse(read('options.json') ?? '{}'), ...options });
  const error = read('error.txt');
  if (error === undefined) return expectSameGraph((await imported).text, read('expected.nq') as string);
  const message = await imported.then(() => 'no error', describeError);
  for (const line of error.trim().split('\n')) expect(message).toContain(line);
}
