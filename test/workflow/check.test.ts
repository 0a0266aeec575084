import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { describeError, QuadrilleError, runWorkflow } from '../../src/index.js';
import { parseWorkflow } from '../../src/workflow/read-workflow.js';
import { workflowSchema } from '../../src/workflow/schema.js';
import { scratch } from '../support/scratch.js';

const start = 'steps:\n  one:\n    run: parse\n    inputs: a.nt\n  two:\n';

test.each([
  ['run: compile\nform: one', 7, 'Did you mean from?'],
  ['run: compile\nfrom: onr', 7, 'Did you mean one?'],
  ['run: compile', 5, 'steps.two.from is missing'],
  ['run: build', 6, 'Give one of split, parse'],
  ['run: split\ninputs: a.nt\nrecords: 0', 8, 'steps.two.records is wrong'],
  ['run: split', 5, 'has no input'],
  ['run: split\ninputs: gone.nt', 7, 'gone.nt'],
  ['run: load\nfrom: one\ntarget: local', 7, 'load takes partitions, and step one gives shards'],
  ['run: pipe\nfrom: one\nsteps: @unique', 8, 'put quotes around'],
  ['run: pipe\nfrom: one\nsteps: "@uniq"', 8, '@uniq'],
  ['run: compile\nfrom: one\ncompute: nowhere', 8, 'nowhere'],
  ['run: compile\nfrom: one\noutput: mine', 8, 'no step made it'],
  ['run: compile\nfrom: one\noutput: w.work', 8, 'share a folder'],
  ['run: module\npath: empty.mjs', 7, 'is not a function'],
  ['run: materialize\ngraph: bad.sms', 2, 'bad.sms'],
])('%j is refused at line %i before anything runs', async (step, line, words) => {
  const files = { 'a.nt': '', 'mine/keep.txt': 'x', 'empty.mjs': '', 'bad.sms': 'MAPPING\nFROM NOWHERE' };
  const path = scratch({ ...files, 'w.yaml': start + step.replace(/^/gm, '    ') });
  const error = await runWorkflow(path('w.yaml')).catch((thrown) => thrown);
  expect(describeError(error)).toContain(words);
  expect(error.place.line).toBe(line);
  expect(readdirSync(path())).not.toContain('w.work');
});

test('any text gives a workflow or a clear error', () => {
  const example = readFileSync('examples/workflow/load.yaml', 'utf8');
  const junk = fc.constantFrom(
    '',
    ':',
    '\n',
    '  ',
    '\t',
    '- ',
    '[',
    '{',
    '&a ',
    '*a',
    '<<: ',
    '"',
    '!!binary ',
    '? ',
    '__proto__',
    '\0',
    '---\n',
    '1e999',
  );
  const edits = fc.array(fc.tuple(fc.nat(example.length), fc.nat(12), junk), { maxLength: 4 });
  const mutants = edits.map((all) =>
    all.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), example),
  );
  const hard = [
    '',
    '[]',
    'steps: &a { x: *a }',
    'steps: {}',
    '['.repeat(100_000),
    `\ufeff${example.replaceAll('\n', '\r\n')}`,
  ];
  for (const text of [...hard, ...fc.sample(mutants, { seed: 3, numRuns: 600 })]) {
    try {
      expect(parseWorkflow(text, 'w.yaml').steps.length).toBeGreaterThan(0);
    } catch (error) {
      expect(error, text.slice(0, 2000)).toBeInstanceOf(QuadrilleError);
    }
  }
});

test('the published JSON Schema is the one that is checked', () => {
  const published = JSON.parse(readFileSync('assets/workflow.schema.json', 'utf8'));
  expect(published, 'run: npx tsx scripts/write-workflow-schema.ts').toEqual(
    z.toJSONSchema(workflowSchema, { io: 'input', target: 'draft-7' }),
  );
});
