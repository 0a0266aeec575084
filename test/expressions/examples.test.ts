import { describe, test } from 'vitest';
import { castExamples } from './cast-examples.js';
import { useLocalEngine } from './evaluate.js';
import { expectExamples } from './example.js';
import { functionExamples } from './function-examples.js';

const local = useLocalEngine();

describe.each([true, false])('with slow paths dropped where no row needs them: %s', (dropsSlowPaths) => {
  test.each(Object.entries({ ...castExamples, ...functionExamples }))('%s', (_, examples) =>
    expectExamples({ ...local, dropsSlowPaths }, examples),
  );
});
