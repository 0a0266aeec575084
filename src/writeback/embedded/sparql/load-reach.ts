import { groupBy } from '../../../collections/group-by.js';
import type { Engine } from '../../../compute/engine.js';
import { QuadrilleError } from '../../../errors/quadrille-error.js';
import { allOf, anyOf, countWhere } from '../../../relation/conditions.js';
import type { Sql } from '../../../relation/dialect.js';
import { duckdb } from '../../../relation/duckdb-dialect.js';
import { defaultGraph, hasBlankNode, quadLine } from '../../../relation/quads/quads.js';
import type { EmbeddedView } from '../read-embedded.js';
import { disguise, disguisedObject, needsDisguise } from './exact-literals.js';
import { type Oxigraph, useRealStore } from './oxigraph.js';
import type { Reach } from './reach.js';

/** Oxigraph's WebAssembly has 4 GB in all, and takes some 800 bytes a quad. */
export const loadLimits = { quads: 2_000_000, bytes: 400e6 };

/** Opens only the graphs that are in reach. */
export function selectReach(view: EmbeddedView, reaches: readonly Reach[]): Sql {
  const all = Object.keys(view.graphs);
  const graphsOf = ({ graphs = all }: Reach): readonly string[] =>
    graphs === 'named' ? all.filter((graph) => graph !== defaultGraph) : graphs;
  const among = (column: string, values: readonly string[]): Sql =>
    values.length === 0 ? 'false' : `${column} IN (${[...new Set(values)].map(duckdb.text).join(', ')})`;
  // Patterns of one shape share their lists, or a DELETE DATA would be a condition for each of its triples.
  const shape = ({ graphs, s, p, o, blankSubject }: Reach): string => String([graphs, !s, !p, !o, blankSubject]);
  const alike = [...groupBy(reaches, shape).values()];
  const conditions = alike.map((some) => {
    const [{ graphs, blankSubject }] = some;
    const parts = (['s', 'p', 'o'] as const).filter((part) => some[0][part]);
    return allOf([
      ...(graphs === undefined ? [] : [graphs === 'named' ? "g <> ''" : among('g', graphs)]),
      ...(blankSubject ? ["starts_with(s, '_')"] : []),
      ...parts.map((part) =>
        among(
          part,
          some.map((reach) => reach[part] ?? ''),
        ),
      ),
    ]);
  });
  return `SELECT * FROM (${view.quads(alike.flatMap(([first]) => graphsOf(first))).select}) WHERE ${anyOf(conditions)}`;
}

/** Leaves the quads in the engine's table `loaded` too. Gives whether any literal needed a disguise. */
export async function loadReach(engine: Engine, oxigraph: Oxigraph, view: EmbeddedView, select: Sql): Promise<boolean> {
  await engine.store('loaded', `SELECT * FROM (${select}) LIMIT ${loadLimits.quads + 1}`);
  const [size] = await engine.query(
    `SELECT count(*) AS quads, sum(strlen(s) + strlen(p) + strlen(o) + strlen(g)) AS bytes, ${countWhere(needsDisguise)} AS disguised FROM loaded`,
  );
  if (Number(size?.quads) > loadLimits.quads || Number(size?.bytes) > loadLimits.bytes) {
    const limit = `${loadLimits.quads / 1e6} million quads or ${loadLimits.bytes / 1e6} MB`;
    throw new QuadrilleError(
      'too-large',
      `This operation can touch more than ${limit}, the limit of an embedded store.`,
      { hint: useRealStore },
    );
  }
  const lines = `SELECT ${quadLine} AS line, ${hasBlankNode} AS blank FROM (SELECT s, p, ${disguisedObject} AS o, g FROM loaded)`;
  let loading: Promise<unknown> = Promise.resolve();
  for await (const rows of engine.stream(lines)) {
    const joined = (blank: string): string => rows.flatMap((row) => (row.blank === blank ? row.line : [])).join('\n');
    const texts = [joined('false'), joined('true')] as const;
    await loading;
    loading = oxigraph('load', ...texts);
    loading.catch(() => {});
  }
  await loading;
  // A graph exists even where none of its quads is in reach.
  const placeholder = `<${disguise}> `.repeat(3);
  const named = Object.keys(view.graphs).filter((graph) => graph.startsWith('<'));
  await oxigraph('load', named.map((graph) => `${placeholder} ${graph} .`).join('\n'), '');
  await oxigraph('update', `DELETE WHERE { GRAPH ?g { ${placeholder} } }`);
  return Number(size?.disguised) > 0;
}
