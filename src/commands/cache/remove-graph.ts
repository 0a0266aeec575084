import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { withLocalEngine } from '../../compute/with-engine.js';
import type { Job } from '../../jobs/job.js';
import { noQuads } from '../../relation/quads/quad-relations.js';
import { deliver } from '../../writeback/deliver.js';
import type { LiveTarget } from '../../writeback/target.js';
import type { Write } from '../../writeback/write.js';

/** Removes a graph and its bookkeeping. A remote one is first emptied by a write, which ends what a killed job left there. */
export async function removeGraph(job: Job, target: LiveTarget, iri: string): Promise<void> {
  const g = `<${iri}>`;
  if (target.isRemote) {
    const write: Write = { mode: 'replace', graphs: [g], owner: iri, allowShrink: true };
    await withLocalEngine(job, async (engine) => {
      const { snapshot, quads } = await engine.keepSnapshot(
        { relation: noQuads },
        join(job.spool, `nothing-${randomUUID()}`),
      );
      await deliver(job, engine, quads, target, write, { snapshot });
    });
  }
  await target.drop(g, { signal: job.signal, within: job.turn });
}
