import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { testRmlSuite } from '../support/rml-suite.js';
import { smsCases, testSmsFileSuite } from '../support/sms-suite.js';
import { refusal } from './show.js';

describe("Stardog's public mappings", () => {
  it.each(smsCases().filter(({ kind }) => kind !== 'CSV (auto)'))('parses $name', async ({ kind, mapping }) => {
    expect(await refusal(readFileSync(mapping, 'utf8'))).toMatch(kind === 'invalid' ? /^Expected CSV/ : /^no error$/);
  });

  testSmsFileSuite();
});

describe('the RML-Core cases over CSV', () => void testRmlSuite());
