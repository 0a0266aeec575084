import { type Cache, caches } from '../catalog/caches.js';
import { refreshCache } from '../jobs/cache/refresh-cache.js';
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

  const refresh = async (name: string): Promise<void> => {
    ended.set(name, Infinity);
    await jobs
      .start((options) => refreshCache(name, options))
      .then(({ result }) => result)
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
