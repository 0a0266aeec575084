import type { RetryPolicy } from '../../compute/executors.js';
import type { SparqlStore } from '../sparql-store.js';
import { profiles } from './profiles.js';

export const retryStatuses: readonly number[] = [408, 429, 502, 503, 504];

/** How the client and the executors wait for a store. */
export const retryPolicy = ({ retries = 6, timeoutSeconds = 3600, profile }: SparqlStore): RetryPolicy => ({
  retries,
  timeoutSeconds,
  firstWaitMs: 100,
  factor: 2.5,
  longestWaitMs: 30_000,
  longestRetryAfterMs: 300_000,
  retryStatuses,
  transientText: profiles[profile].transientText?.source,
  timeLimitText: profiles[profile].timeLimit?.text.source,
});
