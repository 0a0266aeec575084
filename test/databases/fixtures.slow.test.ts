import { test } from 'vitest';
import { expectPinnedPlan, givesError, runFixture, sqlFixtureNames } from '../support/fixtures.js';
import { onEachServer } from './servers.js';

onEachServer((server, vendor) => {
  test.each(sqlFixtureNames)('%s', (name) => runFixture(name, {}, server));

  const planned = sqlFixtureNames.filter((name) => !givesError(name));
  test.runIf(vendor === 'postgres').each(planned)('the plan of %s', (name) => expectPinnedPlan(name, server));
});
