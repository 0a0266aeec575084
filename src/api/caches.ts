import type { CacheStatus } from '../catalog/cache-status.js';
import type { ListOptions } from '../catalog/damaged-entry.js';
import type { CreateCacheOptions } from '../commands/cache/create-cache.js';
import type { DropCacheOptions } from '../commands/cache/drop-cache.js';
import type { RefreshOptions, RefreshResult } from '../commands/cache/refresh-cache.js';
import { checkArgument, checkOptions } from './check-options.js';
import * as groups from './option-groups.js';
import { flag, positive, required, text, texts } from './value-rules.js';

export type { FailedRefresh, Refreshed, RefreshMode } from '../catalog/caches.js';
export type { CacheStatus, CreateCacheOptions, DropCacheOptions, RefreshOptions, RefreshResult };

const loading = { ...groups.job, ...groups.login, ...groups.errorPolicy, allowShrink: flag };

/** Registers `cache://NAME` and fills it. With `registerOnly` it gives no result. */
export async function createCache(name: string, options: CreateCacheOptions): Promise<RefreshResult | undefined> {
  checkArgument('name', name, text);
  checkOptions(options, {
    ...loading,
    ...groups.materializing,
    graph: required(text),
    target: text,
    database: text,
    refreshScript: text,
    refreshSeconds: positive,
    registerOnly: flag,
  });
  return (await import('../commands/cache/create-cache.js')).createCache(name, options);
}

/** Makes a cache equal to its virtual graph again, sending only the difference where that is safe. */
export async function refreshCache(name: string, options: RefreshOptions = {}): Promise<RefreshResult> {
  checkArgument('name', name, text);
  checkOptions(options, { ...loading, full: flag });
  return (await import('../commands/cache/refresh-cache.js')).refreshCache(name, options);
}

/** The named caches, or else all, each with its latest refreshes. */
export async function cacheStatus(names: readonly string[] = [], options: ListOptions = {}): Promise<CacheStatus[]> {
  checkArgument('names', names, texts);
  checkOptions(options, groups.listing);
  return (await import('../catalog/cache-status.js')).cacheStatus(names, options);
}

/** Removes a cache's graph from its target, and then the cache. */
export async function dropCache(name: string, options: DropCacheOptions = {}): Promise<void> {
  checkArgument('name', name, text);
  checkOptions(options, { ...groups.job, ...groups.login, keepGraph: flag });
  return (await import('../commands/cache/drop-cache.js')).dropCache(name, options);
}
