import { test } from 'vitest';
import { expectPinnedPlan, fixtureNames, givesError } from '../support/fixtures.js';

test.each(fixtureNames.filter((name) => !givesError(name)))('the plan of %s', (name) => expectPinnedPlan(name));
