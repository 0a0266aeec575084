import type { RowsLeftOut } from '../options/job-event.js';
import type { RowAccount, RowCounts } from '../plan/row-account.js';
import { type Answers, type Count, countRows, total } from './count-rows.js';
import type { Engine } from './engine.js';

const kinds = ['rejected', 'filtered', 'noSubject'] as const;

export const countsOf = ({ from, ...aggregates }: RowCounts): Count[] =>
  kinds.flatMap((kind) => (aggregates[kind] ? [{ from, aggregate: aggregates[kind] }] : []));

function readCounts({ from, ...aggregates }: RowCounts, answers: Answers): RowsLeftOut {
  const [rejected = 0, filtered = 0, noSubject = 0] = kinds.map((kind) =>
    aggregates[kind] ? total(answers({ from, aggregate: aggregates[kind] })) : 0,
  );
  return { rejected, filtered, noSubject };
}

/** `answers` has the quick counts. Only data errors and lists call for another query. */
export async function accountForRows(
  engine: Engine,
  accounts: readonly RowAccount[],
  answers: Answers,
  faultyReads: ReadonlySet<number>,
): Promise<(RowsLeftOut & Pick<RowAccount, 'read'>)[]> {
  const found = accounts.map(({ read, quick, countsRows, exact }) => {
    const counts = readCounts(quick, answers);
    const isExact = !faultyReads.has(read) && (countsRows || counts.filtered + counts.noSubject === 0);
    return { read, counts, again: isExact ? undefined : exact() };
  });
  const exactAnswers = await countRows(
    engine,
    found.flatMap(({ again }) => (again ? countsOf(again) : [])),
  );
  return found.map(({ read, counts, again }) => ({ read, ...(again ? readCounts(again, exactAnswers) : counts) }));
}
