import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { StagedSnapshot } from '../../../compute/executors.js';
import { reopenCompute } from '../../../compute/open-compute.js';
import { toQuadrilleError } from '../../../errors/describe-error.js';
import { QuadrilleError } from '../../../errors/quadrille-error.js';
import { homeFolder } from '../../../files/home.js';
import type { Resumer } from '../../../jobs/resumer.js';
import type { ResumeOptions } from '../../../options/jobs.js';
import { openSnapshot } from '../../../snapshot/snapshot.js';
import { type ClusterPoint, deliverStaged } from './from-cluster.js';
import { journalledTarget, journalledWrite } from './store-point.js';
import { storeResumer } from './store-resumer.js';

/** Posts the staged snapshot again, from a new session. The source is not read. */
export const clusterResumer: Resumer<ClusterPoint> = {
  async resume(job, point, options) {
    const { staged, state } = point;
    if (!staged)
      throw new QuadrilleError('no-snapshot', 'This job was being cancelled.', {
        hint: 'Cancel it, and run it again.',
      });
    const target = await journalledTarget(point, options);
    const blank = await openSnapshot(point.snapshot);
    const engine = await reopenCompute(job, staged, { target: target.url });
    engine.executors.keepStaged(true);
    const payload = { staged, summary: state.summary, blank };
    const write = journalledWrite(point, options);
    const { held, removed } = await deliverStaged(job, engine, engine.executors, payload, target, write, state).finally(
      () => engine.close(),
    );
    return { triples: state.summary.quads, held, removed };
  },
  async discard(point, options) {
    const outcome = await storeResumer.discard(point, options);
    const { staged } = point;
    if (!staged) return outcome;
    return removeStaged(staged, options).then(
      () => outcome,
      (error) => `${outcome} Its snapshot stays in ${staged.folder}. ${toQuadrilleError(error).message}`,
    );
  },
};

async function removeStaged(staged: StagedSnapshot, options: ResumeOptions): Promise<void> {
  const spool = await mkdtemp(join(tmpdir(), 'quadrille-'));
  const signal = options.signal ?? new AbortController().signal;
  try {
    await (
      await reopenCompute({ name: staged.id, home: homeFolder(options), spool, signal, emit() {} }, staged)
    ).close();
  } finally {
    await rm(spool, { recursive: true, force: true });
  }
}
