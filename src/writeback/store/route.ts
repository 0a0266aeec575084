import { distinct, extend, filter, pick, project } from '../../relation/build.js';
import { duckdb } from '../../relation/duckdb-dialect.js';
import { hasBlankNode, quad, quadLine, tripleLine } from '../../relation/quads/quads.js';
import type { Relation } from '../../relation/relation.js';
import { expr, type Scalar } from '../../relation/scalar.js';
import type { Snapshot } from '../../snapshot/snapshot.js';
import type { Call, Profile } from './profiles.js';
import type { StoreWrite } from './store-write.js';

export const nQuads = 'application/n-quads';
export const nTriples = 'application/n-triples';

/** Where the quads of an upload go: as N-Quads to one address, or as triples to an address for each graph. */
export type Route =
  | { readonly kind: 'quads'; readonly call: Call; readonly graph: Scalar }
  | { readonly kind: 'triples'; call(graph: string, slice?: number): Call };

export function contentType({ literals }: Profile, route: Route): string {
  if (route.kind === 'quads') return nQuads;
  return literals ? 'text/turtle' : nTriples;
}

export const groundOf = (quads: Relation): Relation => filter(quads, expr`NOT ${hasBlankNode}`);

/** Some stores keep labels, so these get a `scope` that no other write has. */
export function withScopedLabels(quads: Relation, scope: string): Relation {
  const start = duckdb.text(`_:q${scope.replace(/\W/g, '')}x`);
  const scoped = (term: Scalar): Scalar =>
    expr`CASE WHEN starts_with(${term}, '_') THEN ${start} || substr(${term}, 3) ELSE ${term} END`;
  return extend(quads, { s: scoped(quad.s), o: scoped(quad.o) });
}

/** The lines that a route takes. `graph` picks one graph's. */
export function linesOf(route: Route, quads: Relation, graph?: string): Relation {
  if (route.kind === 'quads') return project(extend(quads, { g: route.graph }), { line: quadLine });
  const picked = graph === undefined ? quads : filter(quads, expr`${quad.g} = ${duckdb.text(graph)}`);
  return project(picked, { line: tripleLine });
}

/** The requests that `quads` need on this route: one, or one for each graph. */
export async function partsOf(
  { engine, client }: StoreWrite,
  { manifest }: Snapshot,
  route: Route,
  quads: Relation,
  slice?: number,
): Promise<[Call, Relation][]> {
  if (route.kind === 'quads') return [[route.call, linesOf(route, quads)]];
  const { literals } = client.profile;
  const sent = literals ? extend(quads, { o: literals.sent }) : quads;
  const [only, ...others] = Object.keys(manifest.graphs);
  if (others.length === 0) return [[route.call(only as string, slice), linesOf(route, sent)]];
  const present = await engine.query(distinct(pick(quads, ['g'])));
  return present.map(({ g }) => [route.call(g as string), linesOf(route, sent, g as string)]);
}
