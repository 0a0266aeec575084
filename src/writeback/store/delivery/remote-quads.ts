import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Compute } from '../../../compute/compute.js';
import type { Executors, Posting, StagedSnapshot } from '../../../compute/executors.js';
import type { Job } from '../../../jobs/job.js';
import type { QuadSummary } from '../../../relation/quads/quads.js';
import type { SparqlStore } from '../../sparql-store.js';
import { retryPolicy } from '../retry-policy.js';
import { networkError, refusalError } from '../store-error.js';
import type { RemoteQuads } from '../store-write.js';

interface Staged {
  readonly target: SparqlStore;
  readonly staged: StagedSnapshot;
  readonly summary: QuadSummary;
}

/** The executors as the sender of a staged snapshot. Where they cannot reach the store, the client takes over. */
export function remoteQuads(
  job: Job,
  engine: Compute,
  executors: Executors,
  { target, staged, summary }: Staged,
): RemoteQuads {
  return {
    engine,
    quads: { relation: executors.quadsOf(staged), summary },
    async post(posts) {
      if (summary.quads === summary.blankQuads) return undefined;
      job.emit({ kind: 'phase', phase: 'sending' });
      const posting: Posting = {
        staged,
        posts,
        policy: retryPolicy(target),
        authorities: target.caFile && (await readFile(target.caFile, 'utf8')),
        refusal: (status, text) =>
          status === 0
            ? networkError(target, new Error(`from an executor: ${text}`))
            : refusalError(target, { status, text }),
      };
      const obstacle = await executors.tryPost(posting);
      if (!obstacle) return void (await executors.post(posting));
      const message = `The executors cannot post, so the client sends the quads. ${obstacle.message}`;
      job.emit({ kind: 'notice', message });
      return executors.fetch(staged, summary, join(job.spool, `snapshot-${randomUUID()}`));
    },
  };
}
