import { describe, expect, test } from 'vitest';
import { pipe } from '../../src/index.js';
import { available } from '../services/service.js';
import { sparkConnect } from '../services/spark.js';
import { scratch } from '../support/scratch.js';
import { useSpark } from '../support/spark.js';
import { testSteps } from './step-properties.js';

describe('on local compute', () => testSteps(15));

describe.runIf(await available(sparkConnect))('on Spark', () => {
  const spark = useSpark();
  testSteps(1, () => ({ compute: spark.compute }));

  test('OWL axioms are counted', async () => {
    const path = scratch({ 'a.nt': '<urn:p> <http://www.w3.org/2002/07/owl#inverseOf> <urn:q> .\n' });
    const { notices } = await pipe(['@read', path('a.nt'), '@infer', '@write', path('b.nt')], {
      compute: spark.compute,
    });
    expect(notices).toContainEqual(expect.stringContaining('its schema: owl:inverseOf (1).'));
  });
});
