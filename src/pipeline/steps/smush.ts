import { distinct, extend, filter, group, join, pick, project, stack, union } from '../../relation/build.js';
import { countWhere } from '../../relation/conditions.js';
import type { Dialect } from '../../relation/dialect.js';
import { quad, quadColumns } from '../../relation/quads/quads.js';
import type { Relation } from '../../relation/relation.js';
import { column, expr, type Scalar, separated } from '../../relation/scalar.js';
import { type Flow, held, type Workspace } from '../flow.js';
import { owl } from '../vocabulary.js';
import { components } from './components.js';
import { isLiteral, startsWith } from './term-tests.js';

const { s, p, o, g } = quad;
const [node, alias, name] = [column('node'), column('alias'), column('name')];

/**
 * Gives each owl:sameAs group one name: the IRI in the earliest of `namespaces`, then the shortest, then the first.
 * The links become `name owl:sameAs alias`, in the graphs where each alias was linked.
 */
export async function smush(input: Flow, namespaces: readonly string[], workspace: Workspace): Promise<Flow> {
  const { dialect, hold, query } = workspace;
  const flow = await held(input, workspace);
  const sameAs = dialect.text(owl('sameAs'));
  const isLink = expr`${p} = ${sameAs} AND ${s} <> ${o} AND NOT ${isLiteral(o, dialect)}`;
  const links = filter(flow.relation, isLink);
  const groups = await components(project(links, { a: s, b: o }), workspace);
  if (groups === undefined) return flow;
  const aliases = await hold(aliasesIn(groups, namespaces, dialect));

  // Predicates and graphs are seldom aliases, and each join that is left out frees its share of the memory.
  const rare = ['p', 'g'] as const;
  const used = stack(
    distinct(pick(flow.relation, rare)),
    ['term', 'part'],
    rare.map((part) => [quad[part], `'${part}'`]),
  );
  const counts = new Map(rare.map((part) => [part, countWhere(expr`${column('part')} = '${part}'`)]));
  const [aliased] = await query(group(join('inner', used, aliases, [['term', 'alias']]), [], counts));
  const renamed = (quads: Relation, parts: readonly string[]): Relation => {
    const joined = parts.filter((part) => aliased?.[part] !== '0');
    const namesOf = (part: string): Relation => project(aliases, { [`alias_${part}`]: alias, [`name_${part}`]: name });
    const named = joined.reduce((left, part) => join('left', left, namesOf(part), [[part, `alias_${part}`]]), quads);
    const terms = new Map(joined.map((part) => [part, expr`coalesce(${column(`name_${part}`)}, ${column(part)})`]));
    return pick(extend(named, terms), quadColumns);
  };

  const ends = join('inner', stack(links, ['node'], [[s], [o]], ['g']), aliases, [['node', 'alias']]);
  const newLinks = await hold(distinct(renamed(project(ends, { s: name, p: sameAs, o: alias, g }), ['g'])));
  return { relation: union([renamed(filter(flow.relation, expr`NOT (${isLink})`), quadColumns), newLinks]) };
}

/** Each node that is not the best of its group, as `alias`, with the best as `name`. */
function aliasesIn(groups: Relation, namespaces: readonly string[], dialect: Dialect): Relation {
  const starts = [...namespaces.map((namespace) => `<${namespace}`), '<'];
  const ranks = starts.map((start, at) => expr`WHEN ${startsWith(node, start, dialect)} THEN ${at}`);
  const rank = expr`CASE ${separated(ranks, ' ')} ELSE ${starts.length} END`;
  const digits = (number: Scalar): Scalar => expr`lpad(CAST(${number} AS ${dialect.textType}), 8, '0')`;
  const first = expr`substr(min(${digits(rank)} || ${digits(expr`length(${node})`)} || ${node}), 17)`;
  const best = group(groups, { best_label: column('label') }, { name: first });
  const named = join('inner', groups, best, [['label', 'best_label']]);
  return project(filter(named, expr`${node} <> ${name}`), { alias: node, name });
}
