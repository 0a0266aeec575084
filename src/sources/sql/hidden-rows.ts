import type { Read } from '../../plan/read.js';
import type { Sql } from '../../relation/scalar.js';
import { readError, selectOf } from './describe-read.js';
import type { Session } from './session.js';

/** Plans a query after a statement whose effect ends with it. */
export type Probe = (setting: Sql, select: Sql) => Promise<unknown>;

export const probeInSavepoint =
  (session: Session): Probe =>
  async (setting, select) => {
    await session.query(`SAVEPOINT probe; ${setting}`);
    return session.describe(select).finally(() => session.query('ROLLBACK TO probe; RELEASE probe'));
  };

/**
 * One sentence on the reads that row-level security filters, if there are any. The server is asked, since it alone
 * knows whose rights apply under each view.
 */
export async function hiddenRowsNotice(
  session: Session,
  reads: readonly Read[],
  probe: Probe,
): Promise<string | undefined> {
  const { rowSecurity } = session.driver;
  if (!rowSecurity || (await session.query(rowSecurity.isUsed)).length === 0) return undefined;
  const filtered = new Map<string, string[]>();
  for (const read of reads) {
    await probe(rowSecurity.refuse, selectOf(read)).catch((error: Error) => {
      const table = rowSecurity.filteredTable(error);
      if (table === undefined) throw readError(session, read, error);
      filtered.set(table, [...(filtered.get(table) ?? []), ...read.mappings]);
    });
  }
  if (filtered.size === 0) return undefined;
  const tables = [...filtered].map(([table, [first, ...others]]) => {
    return `${table} (mapping ${first}${others.length > 0 ? ` and ${others.length} more` : ''})`;
  });
  return `Row-level security applies to ${tables.join(', ')} in ${session.connection.label}, so the graph lacks any rows that its policies hide.`;
}
