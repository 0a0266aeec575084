import { describe, test } from 'vitest';
import { available } from '../services/service.js';
import { sparkConnect } from '../services/spark.js';
import { fixtureNames, runFixture } from '../support/fixtures.js';
import { useSpark } from '../support/spark.js';

describe.runIf(await available(sparkConnect))('the fixtures on Spark', () => {
  const spark = useSpark();
  test.each(fixtureNames)('%s', (name) => runFixture(name, { compute: spark.compute }));
});
