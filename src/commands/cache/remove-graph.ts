import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { withLocalEngine } from '../../compute/with-engine.js';
import type { Job } from '../../jobs/job.js';
import { noQuads } from '../../relation/quads/quad-selects.js';
import { dropEmbeddedGraphs } from '../../writeback/embedded/write-embedded.js';
import { deliverToShards } from '../../writeback/shards/write-shards.js';
import { deliverSnapshot } from '../../writeback/store/delivery/commit-to-store.js';
import { dropGraph } from '../../writeback/store/drop-graph.js';
import { StoreClient } from '../../writeback/store/store-client.js';
import type { Write } from '../../writeback/write.js';
import type { LiveTarget } from './target-state.js';

/** Removes a graph and its bookkeeping. It is emptied by the writer, which also ends what a killed job left there. */
export async function removeGraph(job: Job, target: LiveTarget, iri: string): Promise<void> {
  const g = `<${iri}>`;
  if (target.kind === 'embedded')
    return dropEmbeddedGraphs(target.folder, [g], { signal: job.signal, within: job.turn });
  const write: Write = { mode: 'replace', graphs: [g], owner: iri, allowShrink: true };
  await withLocalEngine(job, async (engine) => {
    if (target.kind === 'sharded') return deliverToShards(job, engine, { relation: noQuads }, target, write);
    const nothing = await engine.snapshot({ relation: noQuads }, join(job.spool, `nothing-${randomUUID()}`));
    return deliverSnapshot(job, nothing, target, write, { engine, point: { discardOnly: true } });
  });
  for (const store of target.kind === 'sharded' ? target.stores : [target]) {
    await dropGraph(new StoreClient(store, { signal: job.signal }), g);
  }
}
