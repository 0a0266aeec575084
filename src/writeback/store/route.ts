import type { Sql } from '../../relation/dialect.js';
import { duckdb } from '../../relation/duckdb-dialect.js';
import { hasBlankNode, quadLine, tripleLine } from '../../relation/quads/quads.js';
import { sqlOf } from '../../relation/scalar.js';
import type { Snapshot } from '../../snapshot/snapshot.js';
import type { Call, Profile } from './profiles.js';
import type { StoreWrite } from './store-write.js';

export const nQuads = 'application/n-quads';
export const nTriples = 'application/n-triples';

/** Where the quads of an upload go: as N-Quads to one address, or as triples to an address for each graph. */
export type Route =
  | { readonly kind: 'quads'; readonly call: Call; readonly graph: Sql }
  | { readonly kind: 'triples'; call(graph: string, slice?: number): Call };

export function contentType({ literals }: Profile, route: Route): string {
  if (route.kind === 'quads') return nQuads;
  return literals ? 'text/turtle' : nTriples;
}

export const groundOf = (from: Sql): Sql => `(FROM ${from} WHERE NOT ${sqlOf(hasBlankNode)})`;

/** Some stores keep labels, so these get a `scope` that no other write has. */
export function withScopedLabels(from: Sql, scope: string): Sql {
  const start = duckdb.text(`_:q${scope.replace(/\W/g, '')}x`);
  const scoped = (term: Sql): Sql =>
    `CASE WHEN starts_with(${term}, '_') THEN ${start} || substr(${term}, 3) ELSE ${term} END`;
  return `(SELECT ${scoped('s')} AS s, p, ${scoped('o')} AS o, g FROM ${from})`;
}

/** The lines that a route takes. `graph` picks one graph's. */
export function linesOf(route: Route, from: Sql, graph?: string): Sql {
  if (route.kind === 'quads')
    return `SELECT ${sqlOf(quadLine)} FROM (SELECT s, p, o, ${route.graph} AS g FROM ${from})`;
  return `SELECT ${sqlOf(tripleLine)} FROM ${from}${graph === undefined ? '' : ` WHERE g = ${duckdb.text(graph)}`}`;
}

/** The requests that `from` needs on this route: one, or one for each graph. */
export async function partsOf(
  { engine, client }: StoreWrite,
  { manifest }: Snapshot,
  route: Route,
  from: Sql,
  slice?: number,
): Promise<[Call, Sql][]> {
  if (route.kind === 'quads') return [[route.call, linesOf(route, from)]];
  const { literals } = client.profile;
  const sent = literals ? `(SELECT s, p, ${sqlOf(literals.sent)} AS o, g FROM ${from})` : from;
  const [only, ...others] = Object.keys(manifest.graphs);
  if (others.length === 0) return [[route.call(only as string, slice), linesOf(route, sent)]];
  const present = await engine.query(`SELECT DISTINCT g FROM ${from}`);
  return present.map(({ g }) => [route.call(g as string), linesOf(route, sent, g as string)]);
}
