import type { CacheStatus } from '../catalog/cache-status.js';
import type { RefreshResult } from '../commands/cache/refresh-cache.js';
import type { CreateCacheOptions, DropCacheOptions, RefreshOptions } from '../options/caches.js';
import { createCacheOptions, dropCacheOptions, refreshOptions } from '../options/caches.js';
import type { ListOptions } from '../options/catalog.js';
import { listOptions } from '../options/catalog.js';
import { text, texts } from '../options/value-rules.js';
import { checkArgument, checkOptions } from './check-options.js';

export type { FailedRefresh, Refreshed, RefreshMode } from '../catalog/caches.js';
export type { CacheStatus, CreateCacheOptions, DropCacheOptions, RefreshOptions, RefreshResult };

/** Registers `cache://NAME` and fills it. With `registerOnly` it gives no result. */
export async function createCache(name: string, options: CreateCacheOptions): Promise<RefreshResult | undefined> {
  checkArgument('name', name, text);
  checkOptions(options, createCacheOptions);
  return (await import('../commands/cache/create-cache.js')).createCache(name, options);
}

/** Makes a cache equal to its virtual graph again, sending only the difference where that is safe. */
export async function refreshCache(name: string, options: RefreshOptions = {}): Promise<RefreshResult> {
  checkArgument('name', name, text);
  checkOptions(options, refreshOptions);
  return (await import('../commands/cache/refresh-cache.js')).refreshCache(name, options);
}

/** The named caches, or else all, each with its latest refreshes. */
export async function cacheStatus(names: readonly string[] = [], options: ListOptions = {}): Promise<CacheStatus[]> {
  checkArgument('names', names, texts);
  checkOptions(options, listOptions);
  return (await import('../catalog/cache-status.js')).cacheStatus(names, options);
}

/** Removes a cache's graph from its target, and then the cache. */
export async function dropCache(name: string, options: DropCacheOptions = {}): Promise<void> {
  checkArgument('name', name, text);
  checkOptions(options, dropCacheOptions);
  return (await import('../commands/cache/drop-cache.js')).dropCache(name, options);
}
