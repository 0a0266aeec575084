import { expect, test } from 'vitest';
import { formatQueryResult } from '../../cli/query-output.js';

const text = (value) => ({ type: 'literal', value });
const solutions = (...rows) => ({ kind: 'solutions', variables: ['a', 'b'], rows }) as const;

test('a table has one line for each row, and no control character', () => {
  const result = solutions(
    { a: { ...text('hé'), 'xml:lang': 'fr' }, b: text('x\n\x1b[2J') },
    { b: { type: 'bnode', value: 'n' } },
  );
  expect(formatQueryResult(result, 'table').split('\n')).toEqual([
    'a      b',
    '-----  ------------',
    'hé@fr  x\\n\\u001b[2J',
    '       _:n',
    '',
  ]);
});

test('CSV quotes what it must, and holds no formula', () => {
  const result = solutions({ a: text('=1+1'), b: text('-1.5E3') }, { a: text('x,"y"\n') });
  expect(formatQueryResult(result, 'csv')).toBe(`a,b\r\n'=1+1,-1.5E3\r\n"x,""y""\n",\r\n`);
});

test('JSON is the standard format', () => {
  const row = { a: text('=1') };
  expect(JSON.parse(formatQueryResult(solutions(row), 'json'))).toEqual({
    head: { vars: ['a', 'b'] },
    results: { bindings: [row] },
  });
  expect(formatQueryResult({ kind: 'boolean', value: false }, 'json')).toBe('{"head":{},"boolean":false}\n');
});
