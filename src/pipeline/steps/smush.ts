import { countWhere } from '../../relation/conditions.js';
import type { Sql } from '../../relation/dialect.js';
import { type Flow, held, quadsFrom, selectOf, type Workspace } from '../flow.js';
import { owl } from '../vocabulary.js';
import { components } from './components.js';
import { isLiteral, startsWith } from './term-tests.js';

/**
 * Gives each owl:sameAs group one name: the IRI in the earliest of `namespaces`, then the shortest, then the first.
 * The links become `name owl:sameAs alias`, in the graphs where each alias was linked.
 */
export async function smush(input: Flow, namespaces: readonly string[], workspace: Workspace): Promise<Flow> {
  const { dialect, holdSelect: hold, query } = workspace;
  const flow = await held(input, workspace);
  const sameAs = dialect.text(owl('sameAs'));
  const isLink = `p = ${sameAs} AND s <> o AND NOT ${isLiteral('o', dialect)}`;
  const links = `SELECT s AS a, o AS b, g FROM (${selectOf(flow, workspace)}) AS quads WHERE ${isLink}`;
  const groups = await components(links, workspace);
  if (groups === undefined) return flow;

  const starts = [...namespaces.map((namespace) => `<${namespace}`), '<'];
  const rank = `CASE ${starts.map((start, at) => `WHEN ${startsWith('node', start, dialect)} THEN ${at}`).join(' ')} ELSE ${starts.length} END`;
  const digits = (number: Sql): Sql => `lpad(CAST(${number} AS ${dialect.textType}), 8, '0')`;
  const best = `SELECT label, substr(min(${digits(rank)} || ${digits('length(node)')} || node), 17) AS name FROM ${groups} AS members GROUP BY label`;
  const aliases = await hold(
    `SELECT node AS alias, name FROM ${groups} AS members JOIN (${best}) AS best ON best.label = members.label WHERE node <> name`,
  );

  // Predicates and graphs are seldom aliases, and each join that is left out frees its share of the memory.
  const used = `SELECT ${dialect.stack(
    ['term', 'part'],
    [
      ['p', "'p'"],
      ['g', "'g'"],
    ],
  )} FROM (SELECT DISTINCT p, g FROM (${selectOf(flow, workspace)}) AS quads) AS pairs`;
  const [aliased] = await query(
    `SELECT ${countWhere("part = 'p'")} AS p, ${countWhere("part = 'g'")} AS g FROM (${used}) AS used JOIN ${aliases} AS aliases ON alias = term`,
  );
  const renamed = (select: Sql, parts: readonly string[]): Sql => {
    const joined = parts.filter((part) => aliased?.[part] !== '0');
    const columns = ['s', 'p', 'o', 'g'].map((part) =>
      joined.includes(part) ? `coalesce(of_${part}.name, ${part}) AS ${part}` : part,
    );
    const joins = joined.map((part) => `LEFT JOIN ${aliases} AS of_${part} ON of_${part}.alias = ${part}`);
    return `SELECT ${columns.join(', ')} FROM (${select}) AS quads ${joins.join(' ')}`;
  };
  const ends = `SELECT ${dialect.stack(['node'], [['a'], ['b']])}, g FROM (${links}) AS links`;
  const linked = renamed(
    `SELECT name AS s, ${sameAs} AS p, alias AS o, g FROM (${ends}) AS ends JOIN ${aliases} AS aliases ON alias = node`,
    ['g'],
  );
  const newLinks = await hold(`SELECT DISTINCT s, p, o, g FROM (${linked}) AS linked`);
  const others = renamed(`SELECT * FROM (${selectOf(flow, workspace)}) AS quads WHERE NOT (${isLink})`, [
    's',
    'p',
    'o',
    'g',
  ]);
  return { relation: quadsFrom(`${others} UNION ALL SELECT s, p, o, g FROM ${newLinks} AS links`) };
}
