import type { ListOptions } from '../options/catalog.js';
import { type Cache, cacheIri, cacheName, caches } from './caches.js';
import { warning } from './damaged-entry.js';

/** A cache, with `name` and `graph` as IRIs. It tells what the last refresh saw: the target is not asked. */
export interface CacheStatus extends Cache {
  /** Set where the latest attempt failed. */
  readonly lastError?: string;
}

/** Of the named caches, or else of all. */
export async function cacheStatus(names: readonly string[] = [], options: ListOptions = {}): Promise<CacheStatus[]> {
  const named = await Promise.all(names.map((name) => caches.get(cacheName(name), options)));
  return (names.length > 0 ? named : await caches.list(warning(options))).map((cache) => {
    const [latest] = cache.history;
    const lastError = latest && 'error' in latest ? latest.error : undefined;
    return { ...cache, name: cacheIri(cache.name), graph: `virtual://${cache.graph}`, lastError };
  });
}
