import fc from 'fast-check';
import { expect, test } from 'vitest';
import { QuadrilleError } from '../../src/errors/quadrille-error.js';
import { applySteps } from '../../src/pipeline/apply-steps.js';
import { parsePipeline } from '../../src/pipeline/syntax/parse-pipeline.js';
import { linesOf, quadsOf, testEngine } from '../support/quads.js';

const engine = await testEngine();

test('one text and the words of a command line mean the same', () => {
  const words = ['{', '@r', 'my file.nt', ',', '@read', "it's.nt", '@t', '-o "a b"@en', '}d', '@w', '-'];
  const pipeline = parsePipeline(words);
  expect(parsePipeline(`{ @r 'my file.nt' , @read "it's".nt\n@t '-o "a b"@en' }d @w -`)).toEqual(pipeline);
  expect(pipeline).toMatchObject([
    {
      merge: { kind: 'difference' },
      branches: [
        [{ inputs: ['my file.nt'] }],
        [{ inputs: ["it's.nt"] }, { rules: [{ kind: 'drop', patterns: [{ text: '"a b"@en' }] }] }],
      ],
    },
    { kind: 'write', db: '-' },
  ]);
});

test.each([
  ['', 'no step'],
  ['read a.nt', 'found "read"'],
  ['@raed a.nt', 'Did you mean @read?'],
  ['@constructor', 'no step "@constructor"'],
  ['@read', 'needs an argument'],
  ['@unique -m', 'no option "-m"'],
  ['@unique a.nt', 'does not take "a.nt"'],
  ['@upload db -g', 'needs a value'],
  ['{ @unique', 'not closed'],
  ['{@unique }', 'spaces around the braces'],
  ['{ @unique , }', 'no step'],
  ['{ @unique }x', 'no merge'],
  ['@unique }', 'found "}"'],
  ["@transform '+p", 'quote at character 12'],
  ['@transform +p', 'one value or more'],
  ['@transform rdf:type', 'cannot start'],
  ['@transform -p faof:name', 'Did you mean foaf:?'],
  ['@transform -p <name>', 'not a whole, valid IRI'],
  ['@transform =s 5', 'cannot be set'],
  ['@transform =c foaf:*', 'cannot be set'],
  ['@transform -s _:b1', 'labels are not kept'],
  ['@infer -e rdfs14', 'no rule'],
  ['@filter ?x', 'no variable ?x'],
  ['@upload db http://me:secret@host/', '"http://host/"'],
  ['{ '.repeat(1e5), '20 levels'],
  ['@unique '.repeat(201), '200 steps'],
])('bad steps are explained (%#)', (steps, explanation) => {
  const explained = () => {
    try {
      return parsePipeline(steps);
    } catch ({ message, hint }) {
      return `${message} ${hint}`;
    }
  };
  expect(explained()).toContain(explanation);
});

test('any text is a pipeline or a clear error', () => {
  const steps = '@read @write @transform @filter @unique @smush @infer @stats @download @upload @ { } }u }2+ ,';
  const others = `-e -c -g -t -q +p -o =c =o a ?o ( ) > 1 rdfs9 rdf: rdf:* <*> *@ *^^ "x"@en "\\u00 <e:a> <e:*> ' " \\ __proto__: \0`;
  const word = fc.oneof(
    { weight: 9, arbitrary: fc.constantFrom(...`${steps} ${others}`.split(' ')) },
    fc.string({ unit: 'binary', maxLength: 4 }),
  );
  const outcomes = new Set();
  for (const [first, rest] of fc.sample(
    fc.tuple(fc.constantFrom(...steps.split(' ')), fc.array(word, { maxLength: 6 })),
    { seed: 6, numRuns: 3000 },
  )) {
    for (const given of [[first, ...rest], [first, ...rest].join(' ')]) {
      try {
        outcomes.add(typeof parsePipeline(given));
      } catch (error) {
        expect(error, JSON.stringify(given)).toBeInstanceOf(QuadrilleError);
        outcomes.add('error');
      }
    }
  }
  expect(outcomes.size).toBe(2);
});

test('a value stays text in the SQL', async () => {
  const term = `"'); DROP TABLE x; -- \\\\ \\" %_"`;
  const rows = [
    ['<e:s>', "<e:it's>", term],
    ['<e:s>', "<e:it's>", '"other"'],
  ];
  const pipeline = parsePipeline(['@transform', `+o ${term} +p <e:it's*> -o *^^<e:'(*> =c <e:'>`]);
  const flow = await applySteps(pipeline, quadsOf(engine, rows), engine as never);
  expect(await linesOf(engine, flow)).toEqual([`<e:s> <e:it's> ${term} <e:'> .`]);
});
