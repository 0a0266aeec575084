import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, it } from 'vitest';
import { type ImportOptions, importVirtualGraph } from '../../src/index.js';
import type { DatabaseServer, TestDatabase } from '../services/database.js';
import { expectSameGraph } from './graphs.js';
import { scratch } from './scratch.js';
import { suiteFolder } from './suites.js';

/** Why each error case must fail, so that none passes for another reason. */
const errors: Record<string, RegExp> = {
  '0002c': /no such column/,
  '0002e': /does not exist|doesn't exist/,
  '0002f': /no such column/,
  '0002g': /syntax/,
  // Its query names "ID" twice, and once without quotes, which PostgreSQL refuses first.
  '0002h': /could mean|column "id" does not exist/,
  '0004b': /literal/i,
  '0007h': /graph/i,
  '0012c': /subject/,
  '0012d': /subject/,
  '0015b': /language/,
  '0019b': /IRI/,
  '0020b': /IRI/,
};

/** MySQL departs from standard SQL in these, and the suite itself leaves them out. */
const notForMysql = ['R2RMLTC0002f', 'R2RMLTC0018a'];

/** Adds a test for each W3C R2RML case. `options` is called when a test runs, and `server` must be started by then. */
export function testR2rmlSuite(
  vendor: 'postgresql' | 'mysql',
  server: DatabaseServer,
  options: () => ImportOptions = () => ({}),
) {
  const folder = suiteFolder('r2rml');
  if (!folder) return it.skip('the W3C R2RML cases');
  const read = (path: string) => readFileSync(join(folder, path), 'utf8');
  const listed: Record<string, string>[] = parse(read('cases.tsv'), { columns: true, delimiter: '\t', quote: false });
  const cases = listed.filter(({ id }) => vendor === 'postgresql' || !notForMysql.includes(id));
  const databases: Record<string, Promise<TestDatabase>> = {};

  it('finds every case', () => expect(cases).toHaveLength(vendor === 'postgresql' ? 62 : 60));

  it.each(cases)('$id', async ({ id, expected, ...files }) => {
    const script = files[`db_${vendor}`];
    databases[script] ??= server.createDatabase(
      `${vendor === 'mysql' ? "SET sql_mode = 'ANSI_QUOTES';" : ''}${read(script)}`,
    );
    const { properties } = await databases[script];
    const mapping = { text: read(vendor === 'mysql' ? files.mapping_mysql : files.mapping) };
    const output = scratch()('output.nq');
    const job = importVirtualGraph(output, { properties, mapping }, { base: 'http://example.com/base/', ...options() });
    if (expected === 'ERROR') {
      await expect(job).rejects.toMatchObject({ kind: 'user', message: expect.stringMatching(errors[id.slice(-5)]) });
      expect(existsSync(output)).toBe(false);
    } else {
      await job;
      expectSameGraph(readFileSync(output, 'utf8'), read(expected));
    }
  });
}
