import type { Sql } from '../../sql/dialect.js';
import type { Engine } from '../../sql/engine.js';

/**
 * Fills a table by several statements, and keeps its rows in their order, so that `rowid + 1` numbers them.
 * A statement that fails adds no row, and leaves no gap.
 */
export class TableFiller {
  private exists = false;

  constructor(
    private readonly engine: Engine,
    readonly relation: string,
  ) {}

  async append(select: Sql): Promise<void> {
    await this.engine.run('SET preserve_insertion_order = true');
    try {
      if (this.exists) await this.engine.run(`INSERT INTO ${this.relation} ${select}`);
      else await this.engine.store(this.relation, select);
      this.exists = true;
    } finally {
      await this.engine.run('SET preserve_insertion_order = false');
    }
  }

  async countRows(): Promise<number> {
    const [row] = await this.engine.query(`SELECT count(*) AS total FROM ${this.relation}`);
    return Number(row?.total);
  }
}

export const rowNumberByOrder: Sql = '(rowid + 1)';

/** Names the values c0, c1 and so on. A table needs a column, even where the mapping uses none. */
export const selectList = (values: readonly Sql[]): Sql =>
  values.map((value, at) => `${value} AS c${at}`).join(', ') || 'true AS present';
