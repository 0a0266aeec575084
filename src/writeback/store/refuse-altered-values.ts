import { QuadrilleError } from '../../errors/quadrille-error.js';
import { filter, limit } from '../../relation/build.js';
import { alteration, isAltered } from '../altered-values.js';
import { expectedOf, expectedWhole } from './check-counts.js';
import type { StoreWrite } from './store-write.js';

const shownLength = 200;

/** Fails on a value that the store would change. Only for a store that has limits are the quads read. */
export async function refuseAlteredValues(write: StoreWrite): Promise<void> {
  const { profile, target } = write.client;
  const { valueLimits } = profile;
  if (!valueLimits) return;
  const { engine, quads } = write.delta ? expectedOf(write, write.delta.additions) : expectedWhole(write);
  const [found] = await engine.query(limit(filter(quads.relation, isAltered(valueLimits, engine.dialect)), 1));
  if (!found) return;
  const { text, type, effect } = alteration(valueLimits, String(found.o));
  throw new QuadrilleError(
    'data-error',
    `The store at ${target.url} cannot hold "${text.slice(0, shownLength)}"^^xsd:${type}, the ${found.p} of ${found.s}: it ${effect}.`,
    {
      hint: 'Map the value as a string, round it, or leave it out with a FILTER. An import or a cache also leaves it out under --on-error skip.',
    },
  );
}
