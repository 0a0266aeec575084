import { QuadrilleError } from '../../../errors/quadrille-error.js';
import type { Settings } from '../../../sql/cluster-engine.js';
import type { Shelf } from '../shelf.js';

export interface RunRequest {
  /** Paths on the staging storage. */
  readonly script: string;
  readonly jars: readonly string[];
  readonly mailbox: string;
  readonly mapping: string;
  /** The same for each try at starting this run, so that a retry starts no second one. */
  readonly token: string;
}

export interface RemoteRun {
  readonly id: string;
  /** Undefined while it waits or runs. After that, the platform's words on how it ended. */
  outcome(): Promise<string | undefined>;
  cancel(): Promise<void>;
}

/** A service that starts the runner out of the client's reach. */
export interface Platform {
  readonly name: string;
  /** The job's folder on the staging storage. */
  readonly folder: string;
  readonly shelf: Shelf;
  start(request: RunRequest): Promise<RemoteRun>;
  /** Puts a value in the platform's secret store, and gives the name by which the runner reads it. */
  keepSecret(value: string): Promise<string>;
  /** Deletes the secrets. */
  close(): Promise<void>;
}

export function requireKeys<Key extends string>(
  platform: string,
  properties: Settings,
  hints: Readonly<Record<Key, string>>,
): Record<Key, string> {
  const missing = (Object.keys(hints) as Key[]).filter((key) => !properties[key]);
  if (missing.length === 0) return properties as Record<Key, string>;
  throw new QuadrilleError('bad-compute', `A compute on ${platform} needs ${missing.join(' and ')}.`, {
    hint: missing.map((key) => `Set ${key} to ${hints[key]}.`).join(' '),
  });
}
