import { XSD } from '../../rdf/vocabulary.js';
import { within } from './graphs.js';
import type { Profile } from './profiles.js';

const decimal = `<${XSD}decimal>`;
/** A decimal that is stored by value has room for no more. */
const zeros = Array.from({ length: 21 }, (_, count) => `"${'0'.repeat(count)}"`).join(' ');

/**
 * Deletes the decimals that a plain DELETE misses. Jena's TDB2 (5.6) stores `7` and `1.50` with their scale, reads them
 * as `7.0` and `1.5`, and then cannot find them to delete. `among` narrows `?s` and `?p`, or guards the operation.
 */
export function deletingHiddenDecimals(profile: Profile, graph: string, among = ''): string[] {
  if (!profile.hidesDecimals) return [];
  return [
    `DELETE { ${within(profile, graph, '?s ?p ?spelt')} } WHERE {
  { ${among} ${within(profile, graph)} FILTER (DATATYPE(?o) = ${decimal}) }
  BIND (REPLACE(STR(?o), "[.]0$", ".") AS ?stem) VALUES ?zeros { ${zeros} }
  BIND (STRDT(REPLACE(CONCAT(?stem, ?zeros), "[.]$", ""), ${decimal}) AS ?spelt) }`,
  ];
}
