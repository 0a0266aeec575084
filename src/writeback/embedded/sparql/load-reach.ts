import { groupBy } from '../../../collections/group-by.js';
import type { Engine } from '../../../compute/engine.js';
import { QuadrilleError } from '../../../errors/quadrille-error.js';
import { extend, filter, group, limit, project, stored } from '../../../relation/build.js';
import { allOf, anyOf, countWhere } from '../../../relation/conditions.js';
import { duckdb } from '../../../relation/duckdb-dialect.js';
import { defaultGraph, hasBlankNode, quad, quadLine } from '../../../relation/quads/quads.js';
import type { Relation } from '../../../relation/relation.js';
import { expr, type Scalar, separated } from '../../../relation/scalar.js';
import type { EmbeddedView } from '../read-embedded.js';
import { disguise, disguisedObject, needsDisguise } from './exact-literals.js';
import { type Oxigraph, useRealStore } from './oxigraph.js';
import type { Reach } from './reach.js';

/** Oxigraph's WebAssembly has 4 GB in all, and takes some 800 bytes a quad. */
export const loadLimits = { quads: 2_000_000, bytes: 400e6 };

/** Opens only the graphs that are in reach. */
export function selectReach(view: EmbeddedView, reaches: readonly Reach[]): Relation {
  const all = Object.keys(view.graphs);
  const graphsOf = ({ graphs = all }: Reach): readonly string[] =>
    graphs === 'named' ? all.filter((graph) => graph !== defaultGraph) : graphs;
  const among = (term: Scalar, values: readonly string[]): Scalar =>
    values.length === 0 ? 'false' : expr`${term} IN (${[...new Set(values)].map(duckdb.text)})`;
  // Patterns of one shape share their lists, or a DELETE DATA would be a condition for each of its triples.
  const shape = ({ graphs, s, p, o, blankSubject }: Reach): string => String([graphs, !s, !p, !o, blankSubject]);
  const alike = [...groupBy(reaches, shape).values()];
  const conditions = alike.map((some) => {
    const [{ graphs, blankSubject }] = some;
    const parts = (['s', 'p', 'o'] as const).filter((part) => some[0][part]);
    return allOf([
      ...(graphs === undefined ? [] : [graphs === 'named' ? expr`${quad.g} <> ''` : among(quad.g, graphs)]),
      ...(blankSubject ? [expr`starts_with(${quad.s}, '_')`] : []),
      ...parts.map((part) =>
        among(
          quad[part],
          some.map((reach) => reach[part] ?? ''),
        ),
      ),
    ]);
  });
  return filter(view.quads(alike.flatMap(([first]) => graphsOf(first))).relation, anyOf(conditions));
}

/** Leaves the quads in the engine's table `loaded` too. Gives whether any literal needed a disguise. */
export async function loadReach(
  engine: Engine,
  oxigraph: Oxigraph,
  view: EmbeddedView,
  quads: Relation,
): Promise<boolean> {
  await engine.store('loaded', limit(quads, loadLimits.quads + 1));
  const loaded = stored('loaded', quads);
  const bytes = expr`sum(${separated(
    Object.values(quad).map((term) => expr`strlen(${term})`),
    ' + ',
  )})`;
  const [size] = await engine.query(
    group(loaded, [], { quads: 'count(*)', bytes, disguised: countWhere(needsDisguise) }),
  );
  if (Number(size?.quads) > loadLimits.quads || Number(size?.bytes) > loadLimits.bytes) {
    const most = `${loadLimits.quads / 1e6} million quads or ${loadLimits.bytes / 1e6} MB`;
    throw new QuadrilleError(
      'too-large',
      `This operation can touch more than ${most}, the limit of an embedded store.`,
      { hint: useRealStore },
    );
  }
  const lines = project(extend(loaded, { o: disguisedObject }), { line: quadLine, blank: hasBlankNode });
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
