import { targets } from '../../../catalog/targets.js';
import type { StagedSnapshot } from '../../../compute/executors.js';
import type { ResumePoint } from '../../../jobs/job.js';
import type { ResumeOptions } from '../../../options/jobs.js';
import type { SparqlStore } from '../../sparql-store.js';
import { resolveStore } from '../resolve-store.js';
import { discard } from '../steps.js';
import { StoreClient } from '../store-client.js';
import type { Ledger, WriteState } from '../store-write.js';
import { hideUrlSecrets, restoreUrlSecrets } from './url-secrets.js';

/** One write to one store, as a journal or a shard table keeps it. */
export interface StoreEntry {
  readonly target: Omit<SparqlStore, 'login'>;
  /** The snapshot's folder. */
  readonly snapshot: string;
  readonly state: WriteState;
}

export interface StorePoint extends ResumePoint, StoreEntry {
  /** Where executors post, it is `cluster`, and `snapshot` has only the quads with blank nodes. */
  readonly kind: 'store' | 'cluster';
  /** What they post. Absent once it has been removed. */
  readonly staged?: StagedSnapshot;
}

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

/** For ending a write, whose state then no longer matters. */
export const closingLedger = (target: SparqlStore, state: WriteState): Ledger => ({
  client: new StoreClient(target),
  state,
  persist: async () => {},
  notice: () => {},
});

/** Gives the write up, and removes what it left in its store. Gives a sentence on the state of that. */
export const discardEntry = async (entry: StoreEntry, options: ResumeOptions): Promise<string> =>
  discard(closingLedger(await journalledTarget(entry, options), entry.state));
