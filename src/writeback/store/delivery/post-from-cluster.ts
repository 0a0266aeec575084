import { readFile } from 'node:fs/promises';
import type { Posting, StagedSnapshot, StagingPost } from '../../../compute/executors.js';
import type { SparqlStore } from '../../target.js';
import { networkError, refusalError } from '../store-error.js';

export const postingTo = async (
  target: SparqlStore,
  staged: StagedSnapshot,
  posts: readonly StagingPost[],
): Promise<Posting> => ({
  staged,
  posts,
  retries: target.retries ?? 5,
  timeoutSeconds: target.timeoutSeconds ?? 900,
  authorities: target.caFile && (await readFile(target.caFile, 'utf8')),
  refusal: (status, text) =>
    status === 0
      ? networkError(target, new Error(`from an executor: ${text}`))
      : refusalError(target, { status, text }),
});
