import type { Frame } from '../../compute/frame.js';
import type { Sql } from '../../relation/scalar.js';
import { type ClusterLoadOptions, numberRows, rowId } from './number-rows.js';

/** Reads a frame once into `relation`. `values` are text expressions over it, and become `c0`, `c1` and so on. */
export async function storeRows(
  relation: string,
  input: Frame,
  values: readonly Sql[],
  options: ClusterLoadOptions,
): Promise<void> {
  const stored = `${relation}_rows`;
  const columns = values.map((_, at) => `c${at}`);
  const list = [
    ...values.map((value, at) => `${value} AS ${columns[at]}`),
    rowId,
    'CAST(spark_partition_id() AS BIGINT) AS block',
  ];
  await options.engine.storeFrame(stored, { kind: 'select', input, columns: list });
  const found = await options.engine.query(
    `SELECT block, min(row_id) AS first_id, count(*) AS n FROM ${stored} GROUP BY block`,
  );
  const blocks = found
    .map((row) => ({ key: row.block as string, firstId: row.first_id as string, rows: Number(row.n) }))
    .sort((left, right) => Number(left.key) - Number(right.key));
  await numberRows(relation, { stored, columns, blocks }, options);
}
