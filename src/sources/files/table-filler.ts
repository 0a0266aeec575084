import type { Sql } from '../../sql/dialect.js';
import type { Engine } from '../../sql/engine.js';

/** Fills a table by several statements, and keeps its rows in their order, so that `rowid + 1` numbers them. */
export class TableFiller {
  private exists = false;

  constructor(
    private readonly engine: Engine,
    private readonly relation: string,
  ) {}

  append(select: Sql): Promise<void> {
    return this.inOrder(() => this.insert(select));
  }

  /** Keeps the rows only if `judge`, which must await their insertion, gives a result. Numbers get no gap. */
  appendIfRight<Result>(
    select: Sql,
    judge: (inserting: Promise<void>) => Promise<Result | undefined>,
  ): Promise<Result | undefined> {
    return this.inOrder(async () => {
      const existed = this.exists;
      await this.engine.run('BEGIN');
      let result: Result | undefined;
      try {
        result = await judge(this.insert(select));
        return result;
      } finally {
        this.exists = existed || result !== undefined;
        await this.engine.run(result === undefined ? 'ROLLBACK' : 'COMMIT');
      }
    });
  }

  /** Sums and counts over the rows so far. */
  async totals(aggregates: readonly Sql[]): Promise<number[]> {
    if (!this.exists) return aggregates.map(() => 0);
    const [row] = await this.engine.query(`SELECT ${selectList(aggregates)} FROM ${this.relation}`);
    return Object.values(row ?? {}).map(Number);
  }

  private async insert(select: Sql): Promise<void> {
    if (this.exists) await this.engine.run(`INSERT INTO ${this.relation} ${select}`);
    else await this.engine.store(this.relation, select);
    this.exists = true;
  }

  private async inOrder<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.engine.run('SET preserve_insertion_order = true');
    return work().finally(() => this.engine.run('SET preserve_insertion_order = false'));
  }
}

export const rowNumberByOrder: Sql = '(rowid + 1)';

/** Names the values c0, c1 and so on. A table needs a column, even where the mapping uses none. */
export const selectList = (values: readonly Sql[]): Sql =>
  values.map((value, at) => `${value} AS c${at}`).join(', ') || 'true AS present';
