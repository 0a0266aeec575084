import { readFile } from 'node:fs/promises';
import type { Posting, StagedSnapshot, StagingPost } from '../../compute/executors.js';
import { networkError, refusalError } from '../store/store-error.js';
import type { StoreTarget } from '../target.js';

export const postingTo = async (
  target: StoreTarget,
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
