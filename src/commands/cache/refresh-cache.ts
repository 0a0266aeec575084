import { type Cache, cacheIri, cacheName, caches, type Refreshed, recordRefresh } from '../../catalog/caches.js';
import { withEngine } from '../../compute/with-engine.js';
import { describeError } from '../../errors/describe-error.js';
import type { Turn } from '../../files/lock.js';
import type { Job, JobResult } from '../../jobs/job.js';
import type { RefreshOptions } from '../../options/caches.js';
import { cacheReading } from '../../options/caches.js';
import { pickOptions } from '../../options/schema.js';
import { registeredGraph } from '../graph/registered-graph.js';
import { runJob } from '../run-job.js';
import { cacheQuads } from './cache-quads.js';
import { cacheFolder, cacheTarget, holdCache } from './hold-cache.js';
import { syncTarget } from './sync-target.js';

export interface RefreshResult extends Omit<JobResult, 'removed'>, Omit<Refreshed, 'time'> {
  /** `cache://NAME`. */
  readonly cache: string;
}

/** Waits for any other refresh of this cache. The outcome, good or bad, joins the cache's history. */
export async function refreshCache(nameOrIri: string, options: RefreshOptions = {}): Promise<RefreshResult> {
  const { name } = await caches.get(cacheName(nameOrIri), options);
  return holdCache(name, options, async (turn) =>
    refreshHeld(turn, await caches.get(name, options), 'CacheRefresh', options),
  );
}

/** `turn` is that of `holdCache`. */
export async function refreshHeld(
  turn: Turn,
  cache: Cache,
  operation: string,
  options: RefreshOptions,
): Promise<RefreshResult> {
  const held = { home: options.home, within: turn };
  let name: string | undefined;
  const work = (job: Job) => {
    name = job.name;
    return refresh(job, turn, cache, options);
  };
  const { read, ...result } = await runJob({ operation, subject: cache.graph }, options, work, turn).catch(
    async (cause) => {
      const failure = { job: name, time: new Date().toISOString(), error: describeError(cause) };
      // A full disk fails this too, and is better told by the first error.
      await recordRefresh(cache.name, failure, held).catch(() => {});
      throw cause;
    },
  );
  const { rows, skipped, runs, rejects, ...refreshed } = result;
  await recordRefresh(cache.name, { ...refreshed, time: new Date().toISOString() }, held, read);
  return { cache: cacheIri(cache.name), ...result };
}

async function refresh(outer: Job, turn: Turn, cache: Cache, options: RefreshOptions) {
  const { full, allowShrink = false, rejects } = options;
  const iri = cacheIri(cache.name);
  const graph = await registeredGraph(cache.graph, options);
  const target = await cacheTarget(cache, options);
  const write = { graphs: [`<${iri}>`], owner: iri, allowShrink };
  await target.check?.({ ...write, mode: 'replace' }, { signal: outer.signal });
  const { onError, maxErrors } = options.onError === undefined && options.maxErrors === undefined ? cache : options;
  const { folder, compute, lastRead } = cache;
  const reading = { ...pickOptions(cacheReading, cache), folder, lastRead, onError, maxErrors, rejects };
  const source = { graph, target, options: reading };

  return withEngine(outer, { compute, labels: { target: cache.target, graph: iri } }, async (job, engine) => {
    if (cache.refreshScript !== undefined && !full) {
      return (await import('./run-refresh-script.js')).runRefreshScript(job, engine, cache, {
        ...source,
        allowShrink,
        turn,
      });
    }
    const { quads, counts, yields, size } = await cacheQuads(job, engine, source, iri);
    const lastRows = lastRead?.[graph.name]?.rows;
    const sync = { ...write, yields, lastRows, target, folder: cacheFolder(cache.name, job), turn, full };
    return { ...counts, ...(await syncTarget(job, engine, quads, sync)), read: { [graph.name]: size } };
  });
}
