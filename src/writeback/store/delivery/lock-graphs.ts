import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { isLocked, withLock } from '../../../files/lock.js';
import type { Job } from '../../../jobs/job.js';

/**
 * Holds these names of one store while `work` runs, after waiting for any live job of this home that has one of them.
 * Names share 256 locks, taken in order, so a job of many graphs holds few and no two jobs deadlock.
 */
export function lockGraphs<Result>(
  job: Job,
  store: string,
  names: readonly string[],
  work: () => Promise<Result>,
): Promise<Result> {
  const hash = (text: string): string => createHash('sha256').update(text).digest('hex');
  const hold = async ([lock, ...rest]: readonly string[]): Promise<Result> => {
    if (lock === undefined) return work();
    const folder = join(job.home, 'locks', hash(store).slice(0, 16), lock);
    if (await isLocked(folder))
      job.emit({ kind: 'notice', message: `Waiting for another job that writes to ${store}.` });
    return withLock(folder, () => hold(rest), job);
  };
  return hold([...new Set(names.map((name) => hash(name).slice(0, 2)))].sort());
}
