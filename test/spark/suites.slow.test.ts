import { beforeAll, describe, test } from 'vitest';
import { useServer } from '../databases/load.js';
import { postgres } from '../services/postgres.js';
import { available } from '../services/service.js';
import { sparkConnect } from '../services/spark.js';
import { fixtureNames, runFixture } from '../support/fixtures.js';
import { testR2rmlSuite } from '../support/r2rml-suite.js';
import { testRmlSuite } from '../support/rml-suite.js';
import { testSmsFileSuite } from '../support/sms-suite.js';
import { useSpark } from '../support/spark.js';
import { computeFile } from './compute.js';

describe.runIf(await available(sparkConnect))('on Spark', async () => {
  const spark = useSpark();
  const options = { compute: '' };
  beforeAll(() => {
    // Planning each stage again takes longer than these few rows do.
    options.compute = computeFile({ 'spark.sql.adaptive.enabled': 'false' }, spark.compute);
  });

  describe.concurrent('fixtures', () => test.each(fixtureNames)('%s', (name) => runFixture(name, options)));
  describe.concurrent('RML', () => void testRmlSuite(() => options));
  describe.concurrent('SMS', () => void testSmsFileSuite(() => options));
  describe.runIf(await available(postgres)).concurrent('W3C R2RML', () => {
    testR2rmlSuite('postgresql', useServer(postgres), () => options);
  });
});
