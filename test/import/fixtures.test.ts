import { test } from 'vitest';
import { fixtureNames, runFixture } from '../support/fixtures.js';

test.each(fixtureNames)('%s', (name) => runFixture(name));
