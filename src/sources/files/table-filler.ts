import { setImmediate as breathe } from 'node:timers/promises';
import type { Sql } from '../../sql/dialect.js';
import type { Engine } from '../../sql/engine.js';

/** DuckDB's kinds of error for a file that it cannot read. */
export const isRefusal = (error: unknown): boolean =>
  /^(Invalid Input|Not implemented|Conversion) Error/.test((error as Error).message);

/** Fills a table by several statements, and keeps its rows in their order, so that `rowid + 1` numbers them. */
export class TableFiller {
  private exists = false;

  constructor(
    private readonly engine: Engine,
    readonly relation: string,
  ) {}

  async append(select: Sql): Promise<void> {
    await this.inOrder(() => this.insert(select));
    this.exists = true;
  }

  /**
   * Appends only if the engine accepts the input and finds as many rows as `count` does, which runs meanwhile.
   * Gives that number. Otherwise the table keeps the `rowsBefore` that it had, and its numbers get no gap.
   */
  appendIfCounted(
    select: Sql,
    rowsBefore: number,
    count: () => Promise<number | undefined>,
  ): Promise<number | undefined> {
    return this.inOrder(async () => {
      await this.engine.run('BEGIN');
      let rows: number | undefined;
      try {
        const [inserted, counted] = await Promise.allSettled([this.insert(select), breathe().then(count)]);
        if (counted.status === 'rejected') throw counted.reason;
        if (counted.value === undefined) return undefined;
        if (inserted.status === 'rejected' && !isRefusal(inserted.reason)) throw inserted.reason;
        if (inserted.status === 'fulfilled' && (await this.countRows()) === rowsBefore + counted.value)
          rows = counted.value;
        return rows;
      } finally {
        await this.engine.run(rows === undefined ? 'ROLLBACK' : 'COMMIT');
        this.exists ||= rows !== undefined;
      }
    });
  }

  async countRows(): Promise<number> {
    const [row] = await this.engine.query(`SELECT count(*) AS total FROM ${this.relation}`);
    return Number(row?.total);
  }

  private insert(select: Sql): Promise<void> {
    return this.exists
      ? this.engine.run(`INSERT INTO ${this.relation} ${select}`)
      : this.engine.store(this.relation, select);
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
