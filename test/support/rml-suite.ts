import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, it } from 'vitest';
import type { ImportOptions } from '../../src/index.js';
import { importToText } from './fixtures.js';
import { expectSameGraph } from './graphs.js';
import { suiteFolder } from './suites.js';

/** Why each error case must fail, so that none passes for another reason. */
const errors: Record<string, RegExp> = {
  '0002c': /no such column/,
  '0002e': /student2\.csv/,
  '0004b': /cannot be Literal/,
  '0007h': /cannot be Literal/,
  '0012c': /no subjectMap/,
  '0012d': /a second rml:subjectMap/,
  '0015b': /language tag/,
  '0019b': /IRI/,
  // These four are about templates, but each also lacks a semicolon.
  '0024a': /not valid Turtle/,
  '0024b': /not valid Turtle/,
  '0024c': /not valid Turtle/,
  '0024d': /not valid Turtle/,
};

/** Adds a test for each RML-Core case over CSV. `options` is called when a test runs. */
export function testRmlSuite(options: () => ImportOptions = () => ({})) {
  const folder = suiteFolder('rml-csv');
  if (!folder) return it.skip('the RML cases');
  const cases: Record<string, string>[] = parse(readFileSync(join(folder, 'metadata.csv')), { columns: true });

  it('finds every case', () => expect(cases).toHaveLength(48));

  it.each(cases)('$ID', async ({ ID, mapping, output1, error }) => {
    const job = importToText([join(folder, ID, mapping)], { base: 'http://example.com/base/', ...options() });
    if (error === 'true') {
      await expect(job).rejects.toMatchObject({
        kind: 'user',
        message: expect.stringMatching(errors[ID.slice(5, 10)]),
      });
    } else {
      expectSameGraph((await job).text, readFileSync(join(folder, ID, output1), 'utf8'));
    }
  });
}
