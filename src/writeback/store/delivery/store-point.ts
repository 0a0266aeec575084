import { targets } from '../../../catalog/targets.js';
import type { ResumePoint } from '../../../jobs/job.js';
import type { ResumeOptions } from '../../../options/jobs.js';
import type { SparqlStore } from '../../target.js';
import type { Write } from '../../write.js';
import { resolveStore } from '../resolve-store.js';
import { StoreClient } from '../store-client.js';
import type { Ledger, WriteState } from '../store-write.js';
import { hideUrlSecrets, restoreUrlSecrets } from './url-secrets.js';

/** One write to one store, as a journal keeps it. */
export interface StoreEntry {
  readonly target: Omit<SparqlStore, 'login'>;
  /** The snapshot's folder. */
  readonly snapshot: string;
  readonly state: WriteState;
}

export interface StorePoint extends ResumePoint, StoreEntry {}

export const withoutLogin = ({ login: _, ...target }: SparqlStore): StoreEntry['target'] => hideUrlSecrets(target);

/** The journalled store, with the caller's login, or else the registered one if the name still leads there. */
export async function journalledTarget(entry: StoreEntry, options: ResumeOptions): Promise<SparqlStore> {
  const { target, bearer } = await restoreUrlSecrets(entry.target, options);
  const { name, url, profile, endpoints, ...settings } = target;
  const registered = name === undefined ? undefined : await targets.find(name, options);
  const { username, password, token } = registered?.url === url ? registered : ({} as ResumeOptions);
  const { runAs, caFile, batchBytes, timeoutSeconds, retries } = options;
  return resolveStore(
    {
      ...settings,
      ...{ name, url, kind: profile, username, password, token },
      ...{ queryEndpoint: endpoints.query, updateEndpoint: endpoints.update, graphStoreEndpoint: endpoints.graphStore },
    },
    {
      username: options.username,
      password: options.password,
      token: bearer,
      runAs,
      caFile,
      batchBytes,
      timeoutSeconds,
      retries,
    },
  );
}

/** The journalled write, which a resume can allow to shrink. */
export const journalledWrite = ({ state: { write } }: StoreEntry, { allowShrink }: ResumeOptions): Write => ({
  ...write,
  allowShrink: write.allowShrink || allowShrink === true,
});

/** For ending a write, whose state then no longer matters. */
export const closingLedger = (target: SparqlStore, state: WriteState): Ledger => ({
  client: new StoreClient(target),
  state,
  persist: async () => {},
  notice: () => {},
});
