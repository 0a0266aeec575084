import { distinct, filter, group, join, limit, project, stack } from '../../relation/build.js';
import type { Relation } from '../../relation/relation.js';
import { column, expr } from '../../relation/scalar.js';
import type { Workspace } from '../flow.js';

const [a, b, node, label] = [column('a'), column('b'), column('node'), column('label')];

/** The labelled nodes under other names, to be joined. */
const renamed = (nodes: Relation, name: string): Relation => project(nodes, { [name]: node, [`${name}_label`]: label });

/**
 * The connected components of a graph, from its edges `a`, `b` with no loops. Gives each `node` with a `label` that it
 * shares with its component alone, or nothing if there is no edge.
 *
 * Each round merges every node into the neighbour with the least hash, under a new seed. That leaves a constant share
 * of the nodes, so even one long chain takes a logarithmic number of rounds.
 */
export async function components(links: Relation, workspace: Workspace, round = 0): Promise<Relation | undefined> {
  const { dialect, hold, query } = workspace;
  const edges = await hold(distinct(project(links, { a: expr`least(${a}, ${b})`, b: expr`greatest(${a}, ${b})` })));
  if ((await query(limit(edges, 1))).length === 0) return undefined;
  const pairs = [a, b].flatMap((one) => [a, b].map((other) => [one, other]));
  const near = column('near');
  const nearest = expr`min_by(${near}, ${dialect.hash([expr`${near} || ' ${round}'`])})`;
  const merged = await hold(group(stack(edges, ['node', 'near'], pairs), ['node'], { label: nearest }));

  const withOne = join('inner', edges, renamed(merged, 'one'), [['a', 'one']]);
  const withBoth = join('inner', withOne, renamed(merged, 'other'), [['b', 'other']]);
  const between = project(withBoth, { a: column('one_label'), b: column('other_label') });
  const rest = await components(filter(between, expr`${a} <> ${b}`), workspace, round + 1);
  if (rest === undefined) return merged;
  const relabelled = join('left', merged, renamed(rest, 'later'), [['label', 'later']]);
  return hold(project(relabelled, { node, label: expr`coalesce(${column('later_label')}, ${label})` }));
}
