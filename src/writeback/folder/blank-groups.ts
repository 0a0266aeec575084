import type { LocalEngine } from '../../compute/compute.js';
import { distinct, extend, filter, group, join, limit, pick, project, stack } from '../../relation/build.js';
import { quad } from '../../relation/quads/quads.js';
import type { Relation } from '../../relation/relation.js';
import { column, expr, type Scalar } from '../../relation/scalar.js';

const [one, other, node, root] = [column('one'), column('other'), column('node'), column('root')];

/** A hash stands for a blank node. Two that collide only join two groups. */
const nodeOf = (term: Scalar): Scalar => expr`CASE WHEN starts_with(${term}, '_') THEN hash(${term}) END`;
const [s, o, g] = [nodeOf(quad.s), nodeOf(quad.o), nodeOf(quad.g)];
const firstNode = expr`coalesce(${s}, ${o}, ${g})`;

/** Adds a `root` to quads with blank nodes. It is the same for all that a chain of shared blank nodes links. */
export async function withBlankGroups(engine: LocalEngine, quads: Relation): Promise<Relation> {
  const links = stack(
    quads,
    ['one', 'other'],
    [
      [firstNode, o],
      [firstNode, g],
    ],
    [],
  );
  return renamed(extend(quads, { root: firstNode }), 'root', await rootsOf(engine, links, 0));
}

/**
 * Gives the `root` of each `node` that has a link, by randomised contraction (Bögeholz, Brand and Todor, 2020). Each round
 * merges every node into a neighbour, so even a long list takes a logarithmic number of rounds, and all of them can spill.
 */
async function rootsOf(engine: LocalEngine, pairs: Relation, round: number): Promise<Relation | undefined> {
  const links = await engine.hold(distinct(filter(pairs, expr`${one} <> ${other}`)));
  if ((await engine.query(limit(links, 1))).length === 0) return undefined;
  const around = stack(
    links,
    ['node', 'near'],
    [
      [one, one],
      [one, other],
      [other, one],
      [other, other],
    ],
    [],
  );
  const near = column('near');
  const merged = await engine.hold(
    group(around, ['node'], { root: expr`arg_min(${near}, hash(xor(${near}, hash(${round}))))` }),
  );
  const left = renamed(renamed(links, 'one', merged), 'other', merged);
  return engine.hold(renamed(merged, 'root', await rootsOf(engine, left, round + 1)));
}

/** Puts its root in place of each node in the column `name`. */
function renamed(rows: Relation, name: string, roots: Relation | undefined): Relation {
  if (!roots) return rows;
  const joined = join('left', rows, project(roots, { old_name: node, new_name: root }), [[name, 'old_name']]);
  return pick(extend(joined, { [name]: expr`coalesce(${column('new_name')}, ${column(name)})` }), rows.columns);
}
