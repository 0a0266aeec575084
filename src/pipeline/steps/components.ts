import type { Sql } from '../../relation/dialect.js';
import type { Workspace } from '../flow.js';

/**
 * The connected components of a graph, from a SELECT of its edges `a`, `b` with no loops. Gives a FROM item of each
 * `node` with a `label` that it shares with its component alone.
 *
 * Each round merges every node into the neighbour with the least hash, under a new seed. That leaves a constant share
 * of the nodes, so even one long chain takes a logarithmic number of rounds.
 */
export async function components(links: Sql, workspace: Workspace, round = 0): Promise<Sql | undefined> {
  const { dialect, holdSelect: hold, query } = workspace;
  const edges = await hold(`SELECT DISTINCT least(a, b) AS a, greatest(a, b) AS b FROM (${links}) AS links`);
  if ((await query(`SELECT 1 AS found FROM ${edges} AS edges LIMIT 1`)).length === 0) return undefined;
  const pairs = [
    ['a', 'a'],
    ['a', 'b'],
    ['b', 'a'],
    ['b', 'b'],
  ];
  const merged = await hold(`SELECT node, min_by(near, ${dialect.hash([`near || ' ${round}'`])}) AS label
    FROM (SELECT ${dialect.stack(['node', 'near'], pairs)} FROM ${edges} AS edges) AS neighbours GROUP BY node`);
  const remaining = `SELECT one.label AS a, other.label AS b FROM ${edges} AS edges
    JOIN ${merged} AS one ON one.node = edges.a JOIN ${merged} AS other ON other.node = edges.b WHERE one.label <> other.label`;
  const rest = await components(remaining, workspace, round + 1);
  if (rest === undefined) return merged;
  return hold(`SELECT merged.node, coalesce(rest.label, merged.label) AS label
    FROM ${merged} AS merged LEFT JOIN ${rest} AS rest ON rest.node = merged.label`);
}
