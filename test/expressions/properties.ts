import fc from 'fast-check';
import { expect } from 'vitest';
import { termText } from '../../src/rdf/term.js';
import { XSD } from '../../src/rdf/vocabulary.js';
import { evaluate, type Runner } from './evaluate.js';
import { disagreements } from './oxigraph-oracle.js';
import { randomColumns, randomExpression } from './random-expressions.js';

const seed = Number(process.env.QUADRILLE_TEST_SEED ?? 1);

/** Each run is one query over `width` expressions. */
export function agreesWithOxigraph(runner: Runner, runs: number, width = 12) {
  const expressions = fc.array(randomExpression, { minLength: width, maxLength: width });
  const property = fc.asyncProperty(expressions, randomColumns(25), async (written, columns) => {
    expect(
      await disagreements(
        runner,
        written.map((expression) => ({ expression, columns })),
      ),
    ).toEqual([]);
  });
  return fc.assert(property, { seed, numRuns: runs, endOnFailure: true, unbiased: true });
}

const literals = {
  integer: ['1', '-7', 'x'],
  decimal: ['2.5'],
  double: ['-7', 'NaN'],
  float: ['2.5'],
  boolean: ['true', 'false'],
  dateTime: ['2024-03-09T10:00:00Z'],
  date: ['2024-03-09Z'],
  string: ['', 'a', '1'],
};
const everyKind = [
  ...Object.entries(literals).flatMap(([type, values]) =>
    values.map((value) => termText({ kind: 'literal', value, datatype: XSD + type })),
  ),
  ...['<urn:a>', '"a"@en', '"a"@de', '"a"^^<urn:t>', '"b"^^<urn:t>', null],
];

/** Every pair of kinds of term, mostly ill-typed, so that the errors are compared too. */
export async function agreesOnErrors(runner: Runner) {
  const column = (values) => ({ type: 'term', values });
  const pairs = {
    x: column(everyKind.flatMap((term) => everyKind.map(() => term))),
    y: column(everyKind.flatMap(() => everyKind)),
  };
  const binary = ['?x + ?y', '?x * ?y', '?x = ?y', '?x != ?y', 'sameTerm(?x, ?y)', 'COALESCE(-?x, ?y)'];
  const unary = [
    'ABS',
    'ROUND',
    'YEAR',
    'TZ',
    'LANG',
    'DATATYPE',
    'isNumeric',
    'isLiteral',
    'xsd:double',
    'xsd:boolean',
    'xsd:date',
  ];
  const problems = [
    ...binary.map((expression) => ({ expression, columns: pairs })),
    ...[...unary.map((name) => `${name}(?x)`), '?x = ?x && ?x < 1', '?x >= "a"'].map((expression) => ({
      expression,
      columns: { x: pairs.y },
    })),
  ];
  expect(await disagreements(runner, problems)).toEqual([]);
}

const places = 80n;
const unit = 10n ** places;

function scaled(text: string) {
  const [whole, fraction = ''] = text.split('.');
  return BigInt(whole + fraction.padEnd(Number(places), '0'));
}

function written(number: bigint) {
  const digits = (number < 0n ? -number : number).toString().padStart(Number(places) + 1, '0');
  return (
    (number < 0n ? '-' : '') +
    `${digits.slice(0, -Number(places))}.${digits.slice(-Number(places))}`.replace(/\.?0*$/, '')
  );
}

const digitCount = (text: string) => text.replace(/^-?0?|\./g, '').length;

const scaleOf = (text: string) => text.split('.')[1]?.length ?? 0;

/** Zeros at the end of a fraction count until the result is written. */
function digitsNeeded(operator: string, pair: string[], result: bigint) {
  const [left, right] = pair.map(scaleOf);
  const atScale = (number: bigint, scale: number) => digitCount(String(number / 10n ** (places - BigInt(scale))));
  const working = { '*': [atScale(result, left + right)], '/': [] }[operator];
  const aligned = [result, ...pair.map(scaled)].map((number) => atScale(number, Math.max(left, right)));
  return Math.max(digitCount(written(result)), ...(working ?? aligned));
}

function quotient(left: bigint, right: bigint) {
  const exact = (left * unit) / right;
  const whole = digitCount(written((exact / unit) * unit));
  const kept = Math.min(Math.max(18, scaleOf(written(left))), Math.max(0, 38 - whole));
  return exact - (exact % 10n ** (places - BigInt(kept)));
}

/** Oxigraph's numbers end at 18 places, so BigInt is the reference for long ones. */
export async function isExactTo38Digits(
  runner: Runner,
  rows: number,
  digits: number,
  scale: number,
  more: string[][] = [],
) {
  const number = fc
    .tuple(
      fc.stringMatching(new RegExp(`^-?[0-9]{1,${digits}}$`), { size: 'large' }),
      fc.integer({ min: 0, max: scale }),
    )
    .map(([text, shift]) => written((BigInt(text) * unit) / 10n ** BigInt(shift)));
  const pairs = [...fc.sample(fc.tuple(number, number), { seed, numRuns: rows, unbiased: true }), ...more];
  const [x, y] = [0, 1].map((side) => ({ type: 'decimal', values: pairs.map((pair) => pair[side]) }));
  const operations = {
    '+': (left, right) => left + right,
    '-': (left, right) => left - right,
    '*': (left, right) => (left * right) / unit,
    '/': (left, right) => (right === 0n ? undefined : quotient(left, right)),
  };
  const outcomes = await evaluate(
    runner,
    [...Object.keys(operations), '<'].map((name) => ({ expression: `?x ${name} ?y`, columns: { x, y } })),
  );
  for (const [row, pair] of pairs.entries()) {
    const [left, right] = pair.map(scaled);
    for (const [at, [name, operate]] of Object.entries(operations).entries()) {
      const result = operate(left, right);
      const text = result === undefined || digitsNeeded(name, pair, result) > 38 ? null : written(result);
      const { term, faults } = outcomes[at][row];
      expect([term, faults.length], pair.join(` ${name} `)).toEqual(
        text === null ? [null, 1] : [`"${text}"^^decimal`, 0],
      );
    }
    expect(outcomes[4][row].term, pair.join(' < ')).toBe(`"${left < right}"^^boolean`);
  }
}

/** JavaScript writes the shortest digits that identify a double, as the canonical form does. */
export async function writesShortestDoubles(runner: Runner, rows: number) {
  const finite = fc.double({ noNaN: true, noDefaultInfinity: true }).filter((number) => number !== 0);
  const short = fc
    .tuple(fc.integer({ min: 1, max: 99999 }), fc.integer({ min: -30, max: 30 }))
    .map((parts) => Number(parts.join('e')));
  const numbers = fc.sample(fc.oneof(finite, short, fc.double({ min: 1, max: 1e6, noNaN: true })), {
    seed,
    numRuns: rows,
    unbiased: true,
  });
  const [outcomes] = await evaluate(runner, [
    { expression: 'xsd:double(?x)', columns: { x: { type: 'string', values: numbers.map(String) } } },
  ]);
  const canonical = (number) =>
    number
      .toExponential()
      .replace(/^(-?\d)e/, '$1.0e')
      .replace(/e\+?/, 'E');
  expect(outcomes.map(({ term }) => term)).toEqual(numbers.map((number) => `"${canonical(number)}"^^double`));
}

const messyPieces = [
  ...'01123459-+.,:/ TZeE\n%\\P'.split(''),
  '2024',
  '12',
  '00',
  '13/',
  '2024-02-29',
  '10:00:00',
  'Mar',
  ' BC',
  'INF',
  'D',
  'M',
  'S',
  'é',
  '99999999999999999999',
];

/** Each cast, on text that nearly fits it. Whatever does not become a value must be reported. */
export async function castsOfMessyText(runner: Runner, rows: number) {
  const values = fc.sample(fc.string({ unit: fc.constantFrom(...messyPieces), maxLength: 5 }), {
    seed,
    numRuns: rows,
    unbiased: true,
  });
  const problem = (expression, type) => ({ expression, columns: { x: { type, values } } });
  const problems = [
    ...[
      'integer',
      'byte',
      'decimal',
      'double',
      'float',
      'date',
      'dateTime',
      'time',
      'gYear',
      'duration',
      'hexBinary',
    ].map((name) => problem(`xsd:${name}(?x)`, 'string')),
    ...['decimal', 'date', 'dateTime', 'duration'].map((type) => problem('?x', type)),
    problem('xsd:integer(STR(xsd:integer(?x) * xsd:integer(?x)))', 'string'),
    problem('IRI(?x)', 'string'),
  ].map((one) => ({ ...one, settings: { base: 'http://example.com/a/b' } }));
  const outcomes = await evaluate(runner, problems);
  expect(outcomes.flat().filter(({ term, faults }) => term === null && faults.length === 0)).toEqual([]);
  return outcomes.flatMap((own, at) =>
    own.map(
      ({ term, faults }, row) =>
        `${problems[at].expression} ${JSON.stringify(values[row])}: ${term ?? faults[0].reason}`,
    ),
  );
}
