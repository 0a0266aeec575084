import { expect } from 'vitest';
import { evaluateInBatches, type Problem, type Runner, type TestColumn } from './evaluate.js';

/** A term, null for unbound, or a pattern for the reason of the one fault. */
type Expected = string | null | RegExp;

type Row = readonly [...cells: (string | null)[], expected: Expected];

export interface Example extends Problem {
  readonly expected: readonly Expected[];
}

/** Each row holds the cells of ?x, ?y and ?z, as far as they are used, and then what the expression gives. */
export function example(
  expression: Problem['expression'],
  rows: readonly Row[] | Expected,
  { type = 'string', ...settings }: Problem['settings'] & { type?: TestColumn['type'] } = {},
): Example {
  const table = Array.isArray(rows) ? rows : [[rows]];
  const names = ['x', 'y', 'z'].slice(0, table[0].length - 1);
  const columns = Object.fromEntries(names.map((name, at) => [name, { type, values: table.map((row) => row[at]) }]));
  return { expression, columns, settings, expected: table.map((row) => row.at(-1)) };
}

export const typed = (datatype: string) => (text: string) => `"${text}"^^${datatype}`;
export const [integer, decimal, double, date, dateTime] = ['integer', 'decimal', 'double', 'date', 'dateTime'].map(
  typed,
);
export const [yes, no] = ['true', 'false'].map(typed('boolean'));

export async function expectExamples(runner: Runner, examples: readonly Example[]) {
  const outcomes = await evaluateInBatches(runner, examples);
  const wrong = examples.flatMap(({ expression, columns, expected }, at) =>
    expected.flatMap((wanted, row) => {
      const { term, faults } = outcomes[at][row];
      const reasons = faults.map(({ reason }) => reason);
      const isRight =
        wanted instanceof RegExp
          ? reasons.length === 1 && wanted.test(reasons[0])
          : term === wanted && reasons.length === 0;
      const cells = JSON.stringify(Object.values(columns).map(({ values }) => values[row]));
      return isRight ? [] : [`${JSON.stringify(expression)} on ${cells}: ${term} ${reasons}, not ${wanted}`];
    }),
  );
  expect(wrong).toEqual([]);
}
