import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { type Cache, caches, historyLength } from '../catalog/caches.js';
import { refreshCache } from '../commands/cache/refresh-cache.js';
import { jobFolder, jobLock } from '../jobs/journal/journal.js';
import type { ProxyJobs } from './proxy-jobs.js';

const tickMs = 500;

/**
 * Refreshes each cache once its interval has passed since its last attempt, whoever made that, so a restart neither
 * repeats nor loses a refresh. `fallbackSeconds` is for caches with no interval of their own. Gives a way to stop.
 */
export function refreshOnInterval(
  jobs: ProxyJobs,
  { home, fallbackSeconds }: { readonly home: string; readonly fallbackSeconds?: number },
  onError: (error: unknown) => void,
): () => void {
  /** When each cache's last refresh by this process ended, which is never while it runs. */
  const ended = new Map<string, number>();
  let catalogFailed = false;

  const dueAt = ({ name, history: [attempt], refreshSeconds = fallbackSeconds ?? Infinity }: Cache): number =>
    Math.max(attempt ? Date.parse(attempt.time) : 0, ended.get(name) ?? 0) + refreshSeconds * 1000;

  const journals = new Map<string, string[]>();
  /** Otherwise a short interval would fill the disk with journals. */
  const keepLatest = async (name: string, job: string): Promise<void> => {
    const kept = [job, ...(journals.get(name) ?? [])];
    journals.set(name, kept.slice(0, historyLength));
    const old = kept[historyLength];
    if (old && !existsSync(jobLock(home, old))) await rm(jobFolder(home, old), { recursive: true, force: true });
  };

  const refresh = async (name: string): Promise<void> => {
    ended.set(name, Infinity);
    await jobs
      .start((options) => refreshCache(name, options))
      .then(({ name: job, result }) => result.finally(() => keepLatest(name, job)))
      .catch(onError);
    ended.set(name, Date.now());
  };

  let stopped = false;
  const tick = async (): Promise<void> => {
    const all = await caches.list({ home }).catch((error) => void (catalogFailed || onError(error)));
    catalogFailed = all === undefined;
    // The longest overdue goes first, so a short interval starves no other cache.
    for (const cache of (all ?? []).filter((one) => dueAt(one) <= Date.now()).sort((a, b) => dueAt(a) - dueAt(b))) {
      if (!stopped && !jobs.isFull) void refresh(cache.name);
    }
  };
  const timer = setInterval(tick, tickMs);
  return () => {
    stopped = true;
    clearInterval(timer);
  };
}
