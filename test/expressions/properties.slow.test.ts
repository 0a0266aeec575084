import { describe, expect, test } from 'vitest';
import { useLocalEngine } from './evaluate.js';
import { agreesOnErrors, agreesWithOxigraph, castsOfMessyText } from './properties.js';

const local = useLocalEngine();

describe.each([true, false])('with slow paths dropped where no row needs them: %s', (dropsSlowPaths) => {
  test('600 random expressions agree with Oxigraph', () => agreesWithOxigraph({ ...local, dropsSlowPaths }, 50));
});

test('operands of every type give the same values and errors as in Oxigraph', () => agreesOnErrors(local));

test('messy text gives a value or a fault, whatever the survey hoped for', async () => {
  expect(await castsOfMessyText({ ...local, dropsSlowPaths: true }, 2000)).toEqual(await castsOfMessyText(local, 2000));
});
