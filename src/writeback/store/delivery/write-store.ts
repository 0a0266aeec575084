import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Compute } from '../../../compute/compute.js';
import type { Job } from '../../../jobs/job.js';
import { filter } from '../../../relation/build.js';
import { noQuads } from '../../../relation/quads/quad-relations.js';
import type { QuadSummary } from '../../../relation/quads/quads.js';
import { hasBlankNode } from '../../../relation/quads/quads.js';
import type { Relation } from '../../../relation/relation.js';
import type { Snapshot } from '../../../snapshot/snapshot.js';
import type { SparqlStore } from '../../sparql-store.js';
import type { Delivered, Delivery } from '../../target.js';
import { StoreClient } from '../store-client.js';
import { newWriteState } from '../store-write.js';
import { commitToStore } from './commit-to-store.js';

/** Takes a snapshot where the senders can read it, and commits it. */
export async function writeStore(target: SparqlStore, delivery: Delivery): Promise<Delivered> {
  const { job, engine, quads, write, delta } = delivery;
  const executors = !delta && engine.executors?.canPost(target.endpoints.graphStore) && engine.executors;
  if (executors && !(await new StoreClient(target, { signal: job.signal }).usesDigest())) {
    const { staged, summary } = await executors.stage(quads);
    const snapshot = await blankSnapshot(job, engine, executors.quadsOf(staged), summary);
    return commitToStore(job, engine, { target, snapshot, staged, state: newWriteState(write, summary) });
  }
  const snapshot = delivery.snapshot ?? (await engine.snapshot(quads, join(job.spool, `snapshot-${randomUUID()}`)));
  const state = newWriteState(write, snapshot.manifest);
  return commitToStore(job, engine, { target, snapshot, delta, state, discardOnly: delivery.snapshot !== undefined });
}

/** The quads with blank nodes, which the client sends in one request. */
async function blankSnapshot(
  job: Job,
  engine: Compute,
  quads: Relation,
  { blankQuads }: QuadSummary,
): Promise<Snapshot> {
  const folder = join(job.spool, `blank-${randomUUID()}`);
  if (blankQuads > 0) return engine.snapshot({ relation: filter(quads, hasBlankNode) }, folder);
  return (await engine.local()).snapshot({ relation: noQuads }, folder);
}
