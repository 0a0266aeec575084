import { distinct, pick, project, scan, union, values } from '../build.js';
import type { Origin, Relation } from '../relation.js';
import { expr, type Scalar } from '../scalar.js';
import { quad, quadColumns } from './quads.js';

export const noQuads: Relation = values(quadColumns, []);

export const scanQuads = (origin: Origin): Relation => scan(origin, quadColumns, { notNull: quadColumns });

export const parquetQuads = (folders: readonly string[]): Relation => scanQuads({ kind: 'parquet', folders });

/** Keeps repeats. */
export const allQuads = (parts: readonly Relation[]): Relation => (parts.length === 0 ? noQuads : union(parts));

export const distinctQuads = (quads: Relation): Relation => distinct(pick(quads, quadColumns));

/** Puts the text that `scope` gives before each blank node's label, which keeps it from those of other scopes. */
export const relabelled = (quads: Relation, scope: Scalar): Relation =>
  withBlankNodes(quads, (label) => expr`'_:' || ${scope} || ${label}`);

export const inGraph = (quads: Relation, graph: Scalar): Relation => project(quads, { ...quad, g: graph });

/** Turns each blank node into the IRI whose text, with its bracket, begins with what `start` gives. */
export const skolemized = (quads: Relation, start: Scalar): Relation =>
  withBlankNodes(quads, (label) => expr`${start} || ${label} || '>'`);

function withBlankNodes(quads: Relation, rewrite: (label: Scalar) => Scalar): Relation {
  const node = (term: Scalar): Scalar =>
    expr`CASE WHEN substr(${term}, 1, 1) = '_' THEN ${rewrite(expr`substr(${term}, 3)`)} ELSE ${term} END`;
  return project(quads, { s: node(quad.s), p: quad.p, o: node(quad.o), g: node(quad.g) });
}
