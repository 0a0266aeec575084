import { join } from 'node:path';
import type { CacheDefinition } from '../../catalog/caches.js';
import { type HomeOption, homeFolder } from '../../files/home.js';
import { isLocked, type Turn, withLock } from '../../files/lock.js';
import type { LoginOptions } from '../../options/connection.js';
import type { JobOptions } from '../../options/jobs.js';
import { registeredTarget } from '../../writeback/resolve-target.js';
import type { LiveTarget } from '../../writeback/target.js';

export const cacheFolder = (name: string, options: HomeOption): string => join(homeFolder(options), 'caches', name);

/** Runs `work` once nothing else creates, refreshes or drops this cache. */
export async function holdCache<Result>(
  name: string,
  options: JobOptions,
  work: (turn: Turn) => Promise<Result>,
): Promise<Result> {
  const lock = join(homeFolder(options), 'locks', 'caches', name);
  if (await isLocked(lock))
    options.onEvent?.({ kind: 'notice', message: `Waiting for another job on cache://${name}.` });
  return withLock(lock, work, { signal: options.signal });
}

/** A needless login is not refused: `stardog-admin` scripts give one always, and it may be for another cache. */
export async function cacheTarget(
  { name, target }: CacheDefinition,
  { username, password, token, runAs, home, signal, onEvent }: JobOptions & LoginOptions,
): Promise<LiveTarget> {
  const login = { username, password, token, runAs };
  const found = await registeredTarget(target, { ...login, home, signal });
  if (!found.isRemote && Object.values(login).some((value) => value !== undefined)) {
    onEvent?.({ kind: 'notice', message: `Ignoring the login: cache://${name} is in ${found.noun}.` });
  }
  return found;
}
