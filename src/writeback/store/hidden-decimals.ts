import { XSD } from '../../rdf/vocabulary.js';
import { distinct, extend, filter, union } from '../../relation/build.js';
import { duckdb } from '../../relation/duckdb-dialect.js';
import { quad } from '../../relation/quads/quads.js';
import type { Relation } from '../../relation/relation.js';
import { expr } from '../../relation/scalar.js';
import { within } from './graphs.js';
import type { Profile } from './profiles.js';

// Jena's TDB2 (5.6) stores `7` and `1.50` with their scale, reads them as `7.0` and `1.5`, and then cannot find them
// to delete.

const decimal = `<${XSD}decimal>`;
/** A decimal that is stored by value has room for no more. */
const zeros = Array.from({ length: 21 }, (_, count) => `"${'0'.repeat(count)}"`).join(' ');

/** Binds `?s ?p ?spelt` to each spelling of each decimal of a graph. `among` narrows `?s` and `?p`, or is a guard. */
export const decimalSpellings = (profile: Profile, graph: string, among = ''): string =>
  `{ ${among} ${within(profile, graph, '?s ?p ?read')} FILTER (DATATYPE(?read) = ${decimal}) }
  BIND (REPLACE(STR(?read), "[.]0$", ".") AS ?stem) VALUES ?zeros { ${zeros} }
  BIND (STRDT(REPLACE(CONCAT(?stem, ?zeros), "[.]$", ""), ${decimal}) AS ?spelt)`;

/** Deletes the decimals that a plain DELETE misses. */
export function deletingHiddenDecimals(profile: Profile, graph: string, among = ''): string[] {
  if (!profile.hidesDecimals) return [];
  return [`DELETE { ${within(profile, graph, '?s ?p ?spelt')} } WHERE { ${decimalSpellings(profile, graph, among)} }`];
}

/** These quads, and their decimals also as the store reads them, which is how a swap has stored them. */
export function withDecimalsAsRead(profile: Profile, quads: Relation): Relation {
  if (!profile.hidesDecimals) return quads;
  const withPoint = expr`regexp_replace(${quad.o}, '^("[+-]?[0-9]+)[.]?"', '\\1.0"')`;
  const asRead = expr`regexp_replace(${withPoint}, '([.][0-9]+?)0+"', '\\1"')`;
  const decimals = filter(quads, expr`ends_with(${quad.o}, ${duckdb.text(`"^^${decimal}`)})`);
  return distinct(union([quads, extend(decimals, { o: asRead })]));
}
