import { QuadrilleError } from '../../errors/quadrille-error.js';
import { XSD } from '../../rdf/vocabulary.js';
import { expectedOf, expectedWhole } from './check-counts.js';
import type { StoreWrite } from './store-write.js';
import type { ValueLimit } from './value-limits.js';

const shownLength = 200;

const literalPattern = (limits: readonly ValueLimit[]): string =>
  `^(${limits.map(({ types, lexical }) => `"(${lexical})"\\^\\^<${XSD}(${types})>`).join('|')})$`;

/** Fails on a value that the store would change. Only for a store that has limits are the quads read. */
export async function refuseAlteredValues(write: StoreWrite): Promise<void> {
  const { profile, target } = write.client;
  const { valueLimits } = profile;
  if (!valueLimits) return;
  const { engine, quads } = write.delta ? expectedOf(write, write.delta.additions) : expectedWhole(write);
  const [found] = await engine.query(
    `SELECT s, p, o FROM (${quads.select}) AS quads
     WHERE o LIKE '"%>' AND ${engine.dialect.finds('o', literalPattern(valueLimits))} LIMIT 1`,
  );
  if (!found) return;
  const literal = String(found.o);
  const { effect } = valueLimits.find((limit) => new RegExp(literalPattern([limit]), 's').test(literal)) as ValueLimit;
  const [, text = '', type] = /^"(.*)"\^\^<.*#(\w+)>$/s.exec(literal) ?? [];
  throw new QuadrilleError(
    'data-error',
    `The store at ${target.url} cannot hold "${text.slice(0, shownLength)}"^^xsd:${type}, the ${found.p} of ${found.s}: it ${effect}.`,
    { hint: 'Map the value as a string, round it, or leave it out with a FILTER. --on-error skip does not apply.' },
  );
}
