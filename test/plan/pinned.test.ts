import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expectPinnedPlan, fixtureNames, givesError } from '../support/fixtures.js';

test.each(fixtureNames.filter((name) => !givesError(name)))('the plan of %s', (name) => expectPinnedPlan(name));

test('the plan that docs/architecture.md shows is a pinned one', () => {
  const read = (path: string) => readFileSync(new URL(path, import.meta.url), 'utf8');
  expect(read('../../docs/architecture.md')).toContain(read('pinned/sql-join-on-two-columns.sql'));
});
