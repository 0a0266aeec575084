import { describe } from 'vitest';
import { available } from '../services/service.js';
import { sparkConnect } from '../services/spark.js';
import { useSpark } from '../support/spark.js';
import { testSteps } from './step-properties.js';

describe('on local compute', () => testSteps(15));

describe.runIf(await available(sparkConnect))('on Spark', () => {
  const spark = useSpark();
  testSteps(1, () => ({ compute: spark.compute }));
});
