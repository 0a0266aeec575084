import { groupBy } from '../collections/group-by.js';
import { allOf, allPresent, anyOf, countWhere, unionAll } from '../relation/conditions.js';
import type { Sql } from '../relation/dialect.js';
import type { ExpressionContext } from './expression/context.js';

/** What can keep a row of one mapping from giving its triples. */
export interface RowTests {
  readonly read: number;
  /** The columns that have a value where the row passes every FILTER. */
  readonly guard: readonly Sql[];
  /** For each subject that comes from the row: the columns that it needs, or nothing if it is never bound. */
  readonly subjects: readonly (readonly Sql[] | undefined)[];
  readonly faults: readonly Sql[];
}

/** Aggregates over a FROM item. A row counts once: as rejected, else as filtered out, else as having no subject. */
export interface RowCounts {
  readonly from: Sql;
  readonly rejected?: Sql;
  readonly filtered?: Sql;
  readonly noSubject?: Sql;
}

export interface RowAccount {
  readonly read: number;
  /** Cheap, and blind to data errors. If it finds nothing, there is nothing. */
  readonly quick: RowCounts;
  /** Whether `quick` counts rows. Otherwise it counts the items of their lists. */
  readonly countsRows: boolean;
  /** Converts the values again. */
  exact(): RowCounts;
}

const lacks = (condition: Sql): Sql => `(${condition}) IS NOT TRUE`;

/** `holding` gives the cheapest FROM item that has some columns. */
export function planAccount(
  { read, guard, subjects, faults }: RowTests,
  { scope, rowNumber }: Pick<ExpressionContext, 'scope' | 'rowNumber'>,
  holding: (columns: readonly Sql[]) => Sql,
): RowAccount {
  const listsOf = (condition: Sql): string => scope.explosionsOf([condition]).join();
  const passes = allPresent(guard);
  const isBound = (needs: readonly Sql[] | undefined): Sql => (needs ? allPresent([...guard, ...needs]) : 'false');
  const named = subjects.map(isBound);
  // Subjects from different lists would multiply the rows, and one that is never missing is proof enough.
  const [[lists, plainest] = ['', []], ...others] = [...groupBy(subjects, (needs) => listsOf(isBound(needs)))].sort(
    ([left], [right]) => left.length - right.length,
  );
  const isAlwaysNamed = subjects.length === 0 || subjects.some((needs) => needs?.length === 0);
  const quick = {
    filtered: passes === 'true' ? undefined : countWhere(lacks(passes)),
    noSubject: isAlwaysNamed ? undefined : countWhere(allOf([passes, lacks(anyOf(plainest.map(isBound)))])),
  };

  const exact = (): RowCounts => {
    const flags = Object.entries({ faulty: faults, passes: [passes], named: isAlwaysNamed ? [passes] : named });
    const tests = flags.flatMap(([flag, conditions]) => conditions.map((condition) => ({ flag, condition })));
    const selects = [...groupBy(tests, ({ condition }) => listsOf(condition)).values()].map((group) => {
      const items = flags.map(([name]) => {
        const conditions = group.filter(({ flag }) => flag === name).map(({ condition }) => condition);
        return `CASE WHEN ${anyOf(conditions)} THEN 1 ELSE 0 END AS ${name}`;
      });
      return `SELECT ${rowNumber} AS row_number, ${items.join(', ')} FROM ${scope.from([rowNumber, ...items])}`;
    });
    const merged = flags.map(([name]) => `max(${name}) AS ${name}`).join(', ');
    const hasLists = tests.some(({ condition }) => listsOf(condition) !== '');
    const rows = hasLists ? `SELECT ${merged} FROM (${unionAll(selects)}) AS items GROUP BY row_number` : selects[0];
    return {
      from: `(${rows}) AS accounted`,
      rejected: countWhere('faulty = 1'),
      filtered: countWhere('faulty = 0 AND passes = 0'),
      noSubject: countWhere('faulty = 0 AND passes = 1 AND named = 0'),
    };
  };
  return {
    read,
    quick: { ...quick, from: holding([...guard, ...plainest.flatMap((needs) => needs ?? [])]) },
    countsRows: lists === '' && others.length === 0 && listsOf(passes) === '',
    exact,
  };
}
