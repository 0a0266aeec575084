import { Parser } from 'n3';
import { isomorphic } from 'rdf-isomorphic';
import { expect } from 'vitest';

export const sortedLines = (text: string) => text.split('\n').filter(Boolean).sort();

/** Equal up to blank node labels, literals compared exactly, and with no quad twice in `actual`. */
export function expectSameGraph(actual: string, expected: string) {
  const [got, wanted] = [actual, expected].map((text) => new Parser().parse(text));
  const ids = (quads) =>
    quads
      .map((quad) => [quad.subject, quad.predicate, quad.object, quad.graph].map((term) => term.id).join(' '))
      .sort();
  expect(ids(got), 'repeated quads').toEqual([...new Set(ids(got))]);
  if (!isomorphic(got, wanted)) expect(ids(got)).toEqual([...new Set(ids(wanted))]);
}
