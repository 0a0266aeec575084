import { groupBy } from '../collections/group-by.js';
import { group, project, union } from '../relation/build.js';
import type { Dialect } from '../relation/dialect.js';
import { print } from '../relation/print.js';
import type { Relation } from '../relation/relation.js';
import { column, distinctScalars, expr, type Scalar, type Sql, sqlOf } from '../relation/scalar.js';
import type { Engine } from './engine.js';

/** An aggregate that gives a whole number: over all of a relation, or for each value of the text `by`. */
export interface Count {
  readonly from: Relation;
  readonly aggregate: Scalar;
  readonly by?: Scalar;
}

/** Gives the answer to a count, for each value of its `by`. Without one there is one answer, under ''. */
export type Answers = (count: Count) => ReadonlyMap<string, number>;

export const total = (answer: ReadonlyMap<string, number>): number =>
  [...answer.values()].reduce((sum, count) => sum + count, 0);

/** Gives counts one name where their relations print alike, and they are by the same text. */
function passNames(dialect: Dialect): (count: Count) => string {
  const [byNode, bySql] = [new Map<Relation, number>(), new Map<Sql, number>()];
  return ({ from, by = '' }) => {
    if (!byNode.has(from)) {
      const sql = print(from, dialect);
      if (!bySql.has(sql)) bySql.set(sql, bySql.size);
      byNode.set(from, bySql.get(sql) as number);
    }
    return `${byNode.get(from)} ${sqlOf(by)}`;
  };
}

/** Answers all counts in one query, with one pass for each relation, since a query may be a remote job. */
export async function countRows(engine: Engine, counts: readonly Count[]): Promise<Answers> {
  const { dialect } = engine;
  const passOf = passNames(dialect);
  const passes = [...groupBy(counts, passOf).values()].map((members) => ({
    ...members[0],
    aggregates: distinctScalars(members.map(({ aggregate }) => aggregate)),
  }));
  const relations = passes.map(({ from, by, aggregates }, pass) => {
    const answers = expr`concat_ws(',', ${aggregates.map((one) => expr`CAST(${one} AS ${dialect.textType})`)})`;
    const items = { pass: String(pass), part: by ? column('part') : "''", answers: column('answers') };
    return project(group(from, by ? { part: by } : [], { answers }), items);
  });
  const rows = groupBy(relations.length > 0 ? await engine.query(union(relations)) : [], (row) => Number(row.pass));
  const results = new Map(
    passes.map((pass, at) => {
      const parts = (rows.get(at) ?? []).map(({ part, answers }) => [part ?? '', answers?.split(',') ?? []] as const);
      return [passOf(pass), { places: new Map(pass.aggregates.map((one, place) => [sqlOf(one), place])), parts }];
    }),
  );
  return (count) => {
    const { places, parts = [] } = results.get(passOf(count)) ?? {};
    const at = places?.get(sqlOf(count.aggregate)) ?? -1;
    return new Map(parts.map(([part, answers]) => [part, Number(answers[at])]));
  };
}
