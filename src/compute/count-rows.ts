import { groupBy } from '../collections/group-by.js';
import { unionAll } from '../relation/conditions.js';
import type { Sql } from '../relation/dialect.js';
import type { Engine } from './engine.js';

/** An aggregate that gives a whole number: over all of a FROM item, or for each value of the text `by`. */
export interface Count {
  readonly from: Sql;
  readonly aggregate: Sql;
  readonly by?: Sql;
}

/** Gives the answer to a count, for each value of its `by`. Without one there is one answer, under ''. */
export type Answers = (count: Count) => ReadonlyMap<string, number>;

export const total = (answer: ReadonlyMap<string, number>): number =>
  [...answer.values()].reduce((sum, count) => sum + count, 0);

const passOf = ({ from, by }: Count): string => `${from} ${by}`;

/** Answers all counts in one query, with one pass for each FROM item, since a query may be a remote job. */
export async function countRows(engine: Engine, counts: readonly Count[]): Promise<Answers> {
  const { textType } = engine.dialect;
  const passes = [...groupBy(counts, passOf).values()].map((members) => ({
    ...members[0],
    aggregates: [...new Set(members.map(({ aggregate }) => aggregate))],
  }));
  const selects = passes.map(({ from, by, aggregates }, pass) => {
    const answers = `concat_ws(',', ${aggregates.map((one) => `CAST(${one} AS ${textType})`).join(', ')})`;
    return `SELECT ${pass} AS pass, ${by ?? "''"} AS part, ${answers} AS answers FROM ${from}${by ? ' GROUP BY 2' : ''}`;
  });
  const rows = groupBy(selects.length > 0 ? await engine.query(unionAll(selects)) : [], (row) => Number(row.pass));
  const results = new Map(
    passes.map((pass, at) => {
      const parts = (rows.get(at) ?? []).map(({ part, answers }) => [part ?? '', answers?.split(',') ?? []] as const);
      return [passOf(pass), { aggregates: pass.aggregates, parts }];
    }),
  );
  return (count) => {
    const { aggregates = [], parts = [] } = results.get(passOf(count)) ?? {};
    const at = aggregates.indexOf(count.aggregate);
    return new Map(parts.map(([part, answers]) => [part, Number(answers[at])]));
  };
}
