import { groupBy } from '../collections/group-by.js';
import { allOf, allPresent, anyOf } from '../relation/conditions.js';
import type { Sql } from '../relation/dialect.js';
import type { CompiledFault, CompiledMapping, CompiledRule, SourceRows } from './compile-mapping.js';
import type { FaultCheck, Plan, QuadRule, QuadTerm, Stage } from './plan.js';
import { planAccount, type RowAccount } from './row-account.js';
import { columnsOf, concatSql, usedColumns } from './term-sql.js';

export interface RowPlan extends Plan {
  readonly checks: readonly FaultCheck[];
  /** One for each mapping. */
  readonly accounts: readonly RowAccount[];
  /** The rules that give a subject one value in each row, as they are before any is merged. */
  readonly valueRules: readonly QuadRule[];
}

/** A read's rows, multiplied by the UNNESTs that its columns depend on. */
interface RowSet {
  readonly rows: SourceRows;
  readonly columns: Set<Sql>;
  /** The columns that counting and joining read, one entry for each rule. */
  readonly tested: Sql[][];
  readonly faults: Map<string, CompiledFault>;
  readonly name: string;
}

/** Puts compiled rules on relations. Values that would be converted more than once go into a stage. */
export function planRows(
  compiled: readonly CompiledMapping[],
  sources: readonly SourceRows[],
  namespace: string,
): RowPlan {
  const sets = new Map<string, RowSet>();
  const setFor = (read: number, sqls: readonly Sql[]): RowSet => {
    const rows = sources[read] as SourceRows;
    const key = `${read} ${rows.context.scope.explosionsOf(sqls)}`;
    const set = sets.get(key) ?? {
      rows,
      columns: new Set(),
      tested: [],
      faults: new Map(),
      name: `${namespace}rows_${sets.size}`,
    };
    sets.set(key, set);
    return set;
  };
  const holding = (read: number, terms: readonly QuadTerm[], tested: Sql[]): RowSet => {
    const columns = usedColumns({ terms, needs: tested });
    const set = setFor(read, columns);
    set.tested.push(tested);
    for (const column of columns) set.columns.add(column);
    return set;
  };

  const rules = compiled.flatMap((mapping) => mapping.rules);
  const placed = rules.map((rule) => ({
    rule,
    set: holding(rule.read, ownTerms(rule), [...rule.needs, ...(rule.join?.childKeys ?? [])]),
    parent: rule.join && holding(rule.join.read, [rule.terms[2]], [...rule.join.parentKeys]),
  }));
  for (const fault of compiled.flatMap((mapping) => mapping.faults)) {
    const { faults } = setFor(fault.read, [fault.when, fault.value]);
    const key = `${fault.when} ${fault.value}`;
    if (!faults.has(key)) faults.set(key, fault);
  }

  const joins = new Map<Sql, string>();
  const relations = new Map([...sets.values()].map((set) => [set, relationOf(set)]));
  const planned = placed.map(({ rule, set, parent }): QuadRule => {
    const { run, terms, needs, unique, subjectIsKey } = rule;
    const relation = relations.get(set) as Sql;
    if (!parent) return { run, relation, terms, needs, unique, subjectIsKey };
    const parentRelation = relations.get(parent) as Sql;
    const select = joinSelect(rule, relation, parentRelation);
    if (!joins.has(select)) joins.set(select, `${namespace}join_${joins.size}`);
    const [subject, predicate, parentTerm, graph] = terms;
    const object = typeof parentTerm === 'string' ? parentTerm : { ...parentTerm, column: 'parent_term' };
    const joinedTerms = [subject, predicate, object, graph] as const;
    const uniqueIf =
      typeof subject === 'string' || typeof parentTerm === 'string'
        ? undefined
        : [
            ...(subjectIsKey ? [] : [{ relation, column: subject.column }]),
            ...(rule.join?.subjectIsKey ? [] : [{ relation: parentRelation, column: parentTerm.column }]),
          ];
    return {
      run,
      relation: joins.get(select) as string,
      terms: joinedTerms,
      needs: columnsOf(joinedTerms),
      unique,
      uniqueIf,
    };
  });

  const accounts = compiled.map(({ tests }) => {
    const { context } = sources[tests.read] as SourceRows;
    return planAccount(tests, context, (columns) => {
      const set = sets.get(`${tests.read} ${context.scope.explosionsOf(columns)}`);
      const isHeld = set && isStaged(set) && columns.every((column) => set.columns.has(column));
      return isHeld && !context.scope.isStored(columns.join(' ')) ? set.name : context.scope.from(columns);
    });
  });
  const hasOneValue = ({ read, terms, join }: CompiledRule): boolean => {
    const { scope } = (sources[read] as SourceRows).context;
    return !join && scope.explosionsOf(columnsOf(terms)).length === scope.explosionsOf(columnsOf([terms[0]])).length;
  };

  const firstRules = groupBy(rules, (rule) => rule.read);
  return {
    stages: [
      ...[...sets.values()].filter(isStaged).map(conversionStage),
      ...[...joins].map(([select, name]) => ({ name, purpose: 'join', select })),
    ],
    rules: planned,
    accounts,
    valueRules: planned.filter((_, at) => hasOneValue(rules[at] as CompiledRule)),
    checks: [...sets.values()]
      .filter((set) => set.faults.size > 0)
      .map((set) => faultCheck(set, firstRules.get(set.rows.read)?.[0])),
  };
}

const ownTerms = ({ terms, join }: CompiledRule): QuadTerm[] => terms.filter((_, at) => !join || at !== 2);

/** Without a stage, each use of the rows repeats the SQL of every conversion. */
const mostUnstagedRules = 128;

function isStaged({ rows, columns, tested, faults }: RowSet): boolean {
  const { scope } = rows.context;
  const read = faults.size > 0 || tested.length > mostUnstagedRules ? [...columns] : tested.flat();
  return !scope.isStored(read.join(' '));
}

const relationOf = (set: RowSet): Sql => (isStaged(set) ? set.name : set.rows.context.scope.from([...set.columns]));

const anyFault = ({ faults }: RowSet): Sql => anyOf([...faults.values()].map(({ when }) => when));

function conversionStage(set: RowSet): Stage {
  const items = [...set.columns, ...(set.faults.size > 0 ? [`${anyFault(set)} AS faulty`] : [])];
  const select = `SELECT ${items.join(', ')}\nFROM ${set.rows.context.scope.from(items)}`;
  return { name: set.name, purpose: 'convert values', select };
}

function joinSelect(rule: CompiledRule, child: Sql, parent: Sql): Sql {
  const { terms, needs, join } = rule;
  const ofChild = (column: Sql): Sql => `child_rows.${column}`;
  const own = columnsOf(ownTerms(rule)).map(ofChild);
  const object = columnsOf([terms[2]]).map((column) => `parent_rows.${column}`);
  const items = [...own, ...object.map((column) => `${column} AS parent_term`)];
  const conditions = (join?.childKeys ?? []).map(
    (key, at) => `child_rows.${key} = parent_rows.${join?.parentKeys[at]}`,
  );
  return `SELECT ${items.join(', ') || '1 AS one'}
FROM (SELECT * FROM ${child}) AS child_rows JOIN (SELECT * FROM ${parent}) AS parent_rows ON ${allOf(conditions)}
WHERE ${allPresent([...needs.map(ofChild), ...object])}`;
}

function faultCheck(set: RowSet, firstRule: CompiledRule | undefined): FaultCheck {
  const { scope, rowNumber } = set.rows.context;
  const faults = [...set.faults.values()];
  const faulty = anyFault(set);
  const subject = firstRule && scope.explosionsOf(firstRule.needs).length === 0 ? [firstRule.terms[0]] : [];
  const items = [
    `${rowNumber} AS row_number`,
    `CASE WHEN ${allPresent(columnsOf(subject))} THEN ${concatSql(subject, scope.dialect)} END AS subject`,
    ...faults.map(({ when, value }, at) => `CASE WHEN ${when} THEN coalesce(${value}, '') END AS fault_${at}`),
  ];
  return {
    read: set.rows.read,
    ...(isStaged(set) ? { from: set.name, faulty: 'faulty' } : { from: scope.from([faulty]), faulty }),
    select: `SELECT * FROM (SELECT ${items.join(', ')} FROM ${scope.from(items)}) AS checked
WHERE ${anyOf(faults.map((_, at) => `fault_${at} IS NOT NULL`))} ORDER BY row_number`,
    faults,
  };
}
