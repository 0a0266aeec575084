import { describe, expect, test } from 'vitest';
import { compileExpression } from '../../src/plan/expression/compile-expression.js';
import { Scope } from '../../src/plan/scope.js';
import { table } from '../../src/relation/build.js';
import { duckdb } from '../../src/relation/duckdb-dialect.js';
import { print } from '../../src/relation/print.js';
import { column, sqlOf } from '../../src/relation/scalar.js';
import { spark } from '../../src/relation/spark-dialect.js';
import { evaluate, parseExpression, testContext, useLocalEngine } from './evaluate.js';
import { example, expectExamples, no, yes } from './example.js';

const local = useLocalEngine();
const runner = () => ({ ...local, dropsSlowPaths: true });

/** Compiles as if every row were clean. */
async function compile(expression: string, { dialect = duckdb, ...settings } = {}) {
  const columns = { x: { type: 'string', values: [] }, y: { type: 'string', values: [] } };
  const scope = new Scope(dialect, table('cells', ['c0', 'c1', 'n']), new Map());
  const context = testContext(scope, columns, (column) => (column === columns.x ? 'c0' : 'c1'), settings);
  return compileExpression(await parseExpression(expression), context);
}

describe('a mistake in the mapping is refused before any row is read', () => {
  test.each([
    ['xsd:integr(?x)', /not a function/, /xsd:integer/],
    ['REGEX(?x, "(a")', /unterminated group/],
    ['REGEX(?x, "[a")', /not closed/],
    ['REGEX(?x, "(a)\\\\1")', /back-references/],
    ['REGEX(?x, "a(?=b)")', /look-around/],
    ['REGEX(?x, "[[:alpha:]]")', /posix/i],
    ['REGEX(?x, "\\\\p{Nope}")', /property name/],
    ['REGEX(?x, "a{1001}")', /over 1000/],
    ['REGEX(?x, "a", "g")', /flags are/],
    ['REGEX(?x, "a", ?y)', /constant flags/],
    ['REPLACE(?x, "a*", "b")', /matches an empty string/],
    ['REPLACE(?x, "a+", "$")', /stands for nothing/],
  ])('%s', async (expression, message, hint = /./) => {
    const place = { line: 1 };
    await expect(compile(expression)).rejects.toMatchObject({
      name: 'QuadrilleError',
      message: expect.stringMatching(message),
      hint: expect.stringMatching(hint),
      place,
    });
  });

  test('a date format that is none', () =>
    expect(compile('xsd:date(?x)', { dateFormat: 'yyyy-dd-MM' })).rejects.toThrow(/csv.date.format/));
});

test('a pattern from the row runs on DuckDB, and is refused on Spark', async () => {
  await expect(compile('REGEX(?x, ?y)', { dialect: spark })).rejects.toThrow(/constant pattern on Spark/);
  await expectExamples(runner(), [
    example('REGEX(?x, ?y, "i")', [
      ['Ab', '^a', yes],
      ['Ab', '^b', no],
      ['Ab', '(', /not a valid regular/],
      ['Ab', null, null],
    ]),
    example('REPLACE(?x, ?y, "[$1]")', [
      ['abc', '(b)', '"a[b]c"'],
      ['abc', '(', /not a valid regular/],
    ]),
  ]);
});

test('a fault names the column and the text, through the functions around it', async () => {
  const [[{ faults }]] = await evaluate(runner(), [
    example('CONCAT(?x, STR(xsd:integer(?y) + 1))', [['a', 'abc', null]]),
  ]);
  expect(faults).toEqual([{ column: 'y', value: 'abc', reason: 'is not an xsd:integer' }]);
});

test.each([
  ['xsd:integer(?x)', { prefix: '', sql: column('c0'), suffix: '' }],
  ['xsd:dateTime(?x)', { prefix: '', sql: column('c0'), suffix: '' }],
  ['template("http://e/{x}#it")', { prefix: 'http://e/', sql: column('c0'), suffix: '#it' }],
  ['IRI(CONCAT("http://e/", ?x))', { prefix: 'http://e/', sql: column('c0'), suffix: '' }],
])('%s of a clean column is the column itself', async (expression, text) => {
  expect(await compile(expression)).toMatchObject({ variants: [{ text, determines: ['x'] }], faults: [] });
});

test.each([
  ['template("http://e/{x}/{y}")', ['x', 'y']],
  ['template("http://e/{x}{y}")', []],
  ['template("http://e/{x}-{y}")', []],
  ['CONCAT(?x, "/", ?y)', []],
  ['xsd:double(?x)', []],
  ['UCASE(?x)', []],
])('%s tells these columns apart: %j', async (expression, columns) => {
  expect((await compile(expression)).variants[0].determines ?? []).toEqual(columns);
});

test('SQL grows linearly where each BIND uses the one before it several times', async () => {
  const step = await parseExpression('IF(?x > 100, ?x / 7, COALESCE(?x + ?x, ?x))');
  const sizeAfter = (steps: number) => {
    const scope = new Scope(duckdb, table('cells', ['c0', 'c1', 'n']), new Map());
    const context = testContext(scope, { x: { type: 'json', values: [] } }, () => 'c0');
    scope.never = () => false;
    const onVariable = JSON.parse(JSON.stringify(step).replaceAll('"kind":"column"', '"kind":"variable"'));
    let value = compileExpression({ kind: 'column', name: 'x', match: 'exact' }, context);
    for (let at = 0; at < steps; at++)
      value = compileExpression(onVariable, { ...context, variables: new Map([['x', value]]) });
    const sqls = [...value.variants.map(({ text }) => text.sql), ...value.faults.map(({ when }) => when)];
    return print(scope.from(sqls), duckdb).length + sqls.map(sqlOf).join().length;
  };
  expect(sizeAfter(24) / sizeAfter(12)).toBeLessThan(2.5);
});

test('fresh values differ by row, call and job, and are the same in every pass', async () => {
  const fresh = (yields, site, job = 'one') => ({
    expression: { kind: 'fresh', yields, site },
    columns: { x: { type: 'string', values: Array(200).fill('same') } },
    settings: { seeds: { job, source: 'source' } },
  });
  const problems = [
    fresh('uuidIri', 'a'),
    fresh('uuidIri', 'b'),
    fresh('uuidIri', 'a', 'two'),
    fresh('blank', 'a'),
    fresh('blank', 'b'),
    fresh('random', 'a'),
  ];
  const terms = async () => (await evaluate(runner(), problems)).map((outcomes) => outcomes.map(({ term }) => term));
  const [uuids, , , blanks, , randoms] = await terms();
  expect(new Set((await terms()).flat()).size).toBe(1200);
  expect((await terms())[0]).toEqual(uuids);
  for (const uuid of uuids)
    expect(uuid).toMatch(/^<urn:uuid:[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}>$/);
  for (const blank of blanks) expect(blank).toMatch(/^_:\w+$/);
  const numbers = randoms.map((term) => Number(term.split('"')[1]));
  expect(new Set(numbers.map((number) => Math.floor(number * 4)))).toEqual(new Set([0, 1, 2, 3]));
});
