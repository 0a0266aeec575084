import { groupBy } from '../collections/group-by.js';
import { allOf, allPresent, anyOf, unionAll } from '../relation/conditions.js';
import type { Dialect, Sql } from '../relation/dialect.js';
import { collisionGroups, mayCollide } from './collisions.js';
import type { Plan, QuadRule, QuadTerm } from './plan.js';
import { columnsOf, concatSql, varyingTerms } from './term-sql.js';

type StageFor = (select: Sql) => string;

/** Gives rules whose quads together are a set. Values are compared whole, never by hash alone. */
export function deduplicate(rules: readonly QuadRule[], dialect: Dialect, namespace: string): Plan {
  const names = new Map<Sql, string>();
  const stageFor: StageFor = (select) => {
    if (!names.has(select)) names.set(select, `${namespace}distinct_${names.size}`);
    return names.get(select) as string;
  };
  const once = [...groupBy(rules, ({ relation, terms, needs }) => JSON.stringify([relation, terms, needs])).values()];
  const distinct = collisionGroups(once.map(([first]) => first)).flatMap((group) => {
    if (group.length === 1) return withoutRepeats(group[0], stageFor);
    return meetOnlyInOneRow(group) ? yieldingToEarlier(group, dialect) : merged(group, dialect, stageFor);
  });
  return {
    stages: [...names].map(([select, name]) => ({ name, purpose: 'drop repeated quads', select })),
    rules: distinct,
  };
}

function withoutRepeats(rule: QuadRule, stageFor: StageFor): QuadRule {
  if (rule.unique) return rule;
  const needs = columnsOf(rule.terms);
  const select = `SELECT DISTINCT ${needs.join(', ') || '1 AS one'} FROM ${rule.relation} WHERE ${allPresent(rule.needs)}`;
  return { ...rule, relation: stageFor(select), needs, unique: true };
}

/** Each pair of rules is compared, which past this many costs more than one DISTINCT. */
const mostCompared = 32;

function meetOnlyInOneRow([first, ...others]: readonly [QuadRule, ...QuadRule[]]): boolean {
  const rowsOf = ({ relation, terms, subjectIsKey }: QuadRule): string =>
    JSON.stringify([relation, terms[0], subjectIsKey]);
  return (
    first.subjectIsKey === true &&
    others.length < mostCompared &&
    others.every((rule) => rowsOf(rule) === rowsOf(first))
  );
}

/** A rule gives nothing in a row where an earlier one gives the same quad. No hash table is needed. */
function yieldingToEarlier(group: readonly QuadRule[], dialect: Dialect): QuadRule[] {
  return group.map((rule, position) => {
    const repeats = group
      .slice(0, position)
      .filter((earlier) => mayCollide(rule, earlier))
      .map((earlier) => {
        const equalities = rule.terms.flatMap((term, at) => equality(term, earlier.terms[at] as QuadTerm, dialect));
        return allOf([...equalities, allPresent(earlier.needs.filter((need) => !rule.needs.includes(need)))]);
      });
    return repeats.length === 0
      ? rule
      : { ...rule, needs: [...rule.needs, `CASE WHEN ${anyOf(repeats)} THEN NULL ELSE 1 END`] };
  });
}

function equality(left: QuadTerm, right: QuadTerm, dialect: Dialect): Sql[] {
  const { rests } = commonForm([left, right], '');
  // Escaping is one-to-one, so where the terms are of one form their columns can be compared as they are.
  const bare = varyingTerms(rests).filter(({ prefix, suffix }) => prefix + suffix === '');
  const [one, other] =
    bare.length === 2 ? bare.map(({ column }) => column) : rests.map((rest) => concatSql([rest], dialect));
  return one === other ? [] : [`${one} = ${other}`];
}

function merged(group: readonly [QuadRule, ...QuadRule[]], dialect: Dialect, stageFor: StageFor): QuadRule {
  const positions = ['s', 'p', 'o', 'g'].map((column, at) =>
    commonForm(
      group.map(({ terms }) => terms[at] as QuadTerm),
      column,
    ),
  );
  const terms = positions.map(({ term }) => term) as unknown as QuadRule['terms'];
  const needs = columnsOf(terms);
  const selects = group.map((rule, member) => {
    const items = positions.flatMap(({ term, rests }) =>
      typeof term === 'string' ? [] : [`${concatSql([rests[member] as QuadTerm], dialect)} AS ${term.column}`],
    );
    return `SELECT ${[...items, `${rule.run} AS run`].join(', ')} FROM ${rule.relation} WHERE ${allPresent(rule.needs)}`;
  });
  const grouping = needs.length > 0 ? `GROUP BY ${needs.join(', ')}` : 'HAVING count(*) > 0';
  const select = `SELECT ${[...needs, 'min(run) AS run'].join(', ')} FROM (${unionAll(selects)}) AS quads ${grouping}`;
  const run = group.every((rule) => rule.run === group[0].run) ? group[0].run : 'run';
  return { run, relation: stageFor(select), terms, needs, unique: true };
}

/** Takes out the constant parts that the terms share, so that only the `rests` are compared and kept. */
function commonForm(terms: readonly QuadTerm[], column: Sql): { term: QuadTerm; rests: readonly QuadTerm[] } {
  const [first = ''] = terms;
  if (typeof first === 'string' && terms.every((term) => term === first)) return { term: first, rests: [] };
  const varying = varyingTerms(terms);
  const alike = typeof first !== 'string' && varying.length === terms.length;
  if (alike && varying.every(({ prefix, suffix }) => prefix === first.prefix && suffix === first.suffix)) {
    return {
      term: { ...first, column, escapes: [] },
      rests: varying.map((term) => ({ ...term, prefix: '', suffix: '' })),
    };
  }
  return { term: { prefix: '', column, suffix: '', escapes: [] }, rests: terms };
}
