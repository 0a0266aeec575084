import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { describeError, importVirtualGraph, previewVirtualGraph } from '../../src/index.js';
import type { DatabaseServer } from '../services/database.js';
import { expectSameGraph } from './graphs.js';
import { scratch } from './scratch.js';

const root = fileURLToPath(new URL('../fixtures/cases', import.meta.url));

const allNames = readdirSync(root).sort();
const hasDatabase = (name: string) => existsSync(join(root, name, 'database.sql'));
export const fixtureNames = allNames.filter((name) => !hasDatabase(name));
export const sqlFixtureNames = allNames.filter(hasDatabase);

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
 * A fixture is a folder with `mapping.*`, `data*` files or `database.sql`, and optionally `source.properties` and
 * `options.json`. It has either `expected.nq`, or `error.txt`, each line of which the error must contain.
 */
async function openFixture(name: string, server?: DatabaseServer) {
  const files = readdirSync(join(root, name)).sort();
  const paths = (pattern: RegExp) => files.filter((file) => pattern.test(file)).map((file) => join(root, name, file));
  const read = (file: string) => (files.includes(file) ? readFileSync(join(root, name, file), 'utf8') : undefined);
  const mappings = paths(/^mapping\./);
  const graph = server
    ? {
        properties: (await server.createDatabase(read('database.sql'))).properties,
        mapping: { text: readFileSync(mappings[0], 'utf8'), file: mappings[0] },
      }
    : [...paths(/^source\.properties$/), ...mappings, ...paths(/^data/)];
  return { graph, given: JSON.parse(read('options.json') ?? '{}'), read };
}

export async function runFixture(name: string, options = {}, server?: DatabaseServer) {
  const { graph, given, read } = await openFixture(name, server);
  const imported = importToText(graph, { ...given, ...options });
  const error = read('error.txt');
  if (error === undefined) return expectSameGraph((await imported).text, read('expected.nq') as string);
  const message = await imported.then(() => 'no error', describeError);
  for (const line of error.trim().split('\n')) expect(message).toContain(line);
}

export const givesError = (name: string) => existsSync(join(root, name, 'error.txt'));

/** Holds the plan that `--dry-run` prints to its file in test/plan/pinned. `vitest -u` rewrites those. */
export async function expectPinnedPlan(name: string, server?: DatabaseServer) {
  const { graph, given } = await openFixture(name, server);
  const { plan } = await previewVirtualGraph(graph, given);
  const printed = plan.map((stage) => `-- ${stage.name}: ${stage.purpose}\n${stage.select};\n`).join('\n');
  // Digests are numbered as they appear, since seeds are random, or follow the checkout's path.
  const digest = /[\da-f]{12,}/g;
  const digests = [...new Set(printed.match(digest))];
  const steady = printed.replace(digest, (found) => `#${digests.indexOf(found) + 1}`);
  await expect(steady).toMatchFileSnapshot(`../plan/pinned/${name}.sql`);
}
