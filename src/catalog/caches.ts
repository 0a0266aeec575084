import type { cacheSettings } from '../options/caches.js';
import type { OptionsOf } from '../options/schema.js';
import { isRecord, isText } from '../options/value-rules.js';
import type { Choice } from '../plan/expression/evidence.js';
import { type ChangeOptions, catalogSection } from './catalog.js';

/** How a refresh wrote: only the difference, the whole graph, nothing, or by the cache's script. */
export type RefreshMode = 'delta' | 'replace' | 'unchanged' | 'script';

export interface Refreshed {
  readonly job: string;
  /** When it ended: ISO 8601, in UTC. */
  readonly time: string;
  readonly seconds: number;
  readonly mode: RefreshMode;
  /** Why the whole graph was replaced. */
  readonly reason?: string;
  readonly triples: number;
  /** Against the last snapshot. Where there is none, or a script ran, it gives only the change in size. */
  readonly added: number;
  /** Null after a script that may delete, or where a graph that was not the last snapshot has been replaced unread. */
  readonly removed: number | null;
  /** How many triples went to the target, additions and removals together. */
  readonly sent: number;
}

export interface FailedRefresh {
  readonly job?: string;
  readonly time: string;
  readonly error: string;
}

export interface CacheDefinition extends OptionsOf<typeof cacheSettings> {
  readonly name: string;
  /** The virtual graph's name. */
  readonly graph: string;
  /** A registered target's name. */
  readonly target: string;
  /** A registered compute, or the absolute path of its properties. */
  readonly compute?: string;
  /** The only target through which the proxy answers from this cache. */
  readonly database?: string;
}

export interface SourceRead {
  /** Before any pipe. */
  readonly triples: number;
  /** Of each mapping, by its id. */
  readonly rows: Readonly<Record<string, number>>;
  /** How its values with two readings were read. */
  readonly choices?: readonly Choice[];
}

export interface Cache extends CacheDefinition {
  /** Where the cache was created, which the relative paths of `pipe` start from. */
  readonly folder?: string;
  /** The last refresh that succeeded. */
  readonly last?: Refreshed;
  /** By virtual graph: what it gave when a refresh last read it. */
  readonly lastRead?: Readonly<Record<string, SourceRead>>;
  /** The latest attempts, newest first. */
  readonly history: readonly (Refreshed | FailedRefresh)[];
}

export const caches = catalogSection<Cache>({
  noun: 'cache',
  unknownCode: 'unknown-cache',
  addCommand: 'cache create cache://NAME --graph virtual://NAME --target NAME',
  takenHint: 'Refresh it, or drop it first.',
  isWhole: ({ graph, target, history, last }) =>
    isText(graph) &&
    isText(target) &&
    Array.isArray(history) &&
    history.every(isRecord) &&
    (last === undefined || isText(last?.time)),
});

export const historyLength = 20;

/** Accepts `NAME` and `cache://NAME`. */
export const cacheName = (nameOrIri: string): string => nameOrIri.replace(/^cache:\/\//, '');

export const cacheIri = (name: string): string => `cache://${name}`;

/** `read` is what the next refresh is to be checked against. */
export async function recordRefresh(
  name: string,
  attempt: Refreshed | FailedRefresh,
  options: ChangeOptions,
  read: Cache['lastRead'] = {},
): Promise<void> {
  const record = (cache: Cache): Cache => ({
    ...cache,
    lastRead: { ...cache.lastRead, ...read },
    last: 'error' in attempt ? cache.last : attempt,
    history: [attempt, ...cache.history].slice(0, historyLength),
  });
  await caches.update(name, record, options);
}
