import type { JoinColumn } from '../../plan/join-columns.js';
import { fittingColumns } from '../../plan/match-column.js';
import { sourceKey } from '../../plan/plan-reads.js';
import { type DescribedRead, readError } from './describe-read.js';
import type { Session } from './session.js';
import type { JoinKey, JoinSide, ResultColumn } from './vendor.js';
import { rowsName, sourceColumn, withRows } from './with-rows.js';

interface Side extends JoinSide {
  readonly described: DescribedRead;
}

const isExactNumber = ({ column: { type } }: JoinSide): boolean => type === 'integer' || type === 'decimal';

/** The engine joins by text. This adds a key to both sides of each join in which the database's `=` is wider. */
export async function withJoinKeys(session: Session, reads: readonly DescribedRead[]): Promise<DescribedRead[]> {
  const bySource = new Map(reads.map((described) => [sourceKey(described.read.from), described]));
  const keys = new Map(reads.map((described) => [described, [] as (JoinKey & { name: string })[]]));
  const sideOf = ({ from, column }: JoinColumn): Side | undefined => {
    const described = bySource.get(sourceKey(from));
    const [position] = described ? fittingColumns(column, described) : [];
    if (!described || position === undefined) return undefined;
    const value = sourceColumn(position);
    const values = `(${withRows(described, `SELECT ${value} AS v FROM ${rowsName}`)}) AS side`;
    return { described, column: described.columns[position] as ResultColumn, value, values };
  };
  for (const columns of reads.flatMap(({ read }) => read.joins ?? [])) {
    const [child, parent] = columns.map(sideOf);
    if (!child || !parent || (isExactNumber(child) && isExactNumber(parent))) continue;
    const keyOf = await session.driver.joinKeys(session, child, parent).catch((error) => {
      throw readError(session, child.described.read, error);
    });
    if (!keyOf) continue;
    keys.get(child.described)?.push({ ...keyOf(child), name: columns[0].keyName });
    keys.get(parent.described)?.push({ ...keyOf(parent), name: columns[1].keyName });
  }
  return reads.map((described) => ({ ...described, joinKeys: keys.get(described) }));
}
