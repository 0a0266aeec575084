import type { Resumer } from '../../../jobs/resumer.js';
import { openSnapshot } from '../../../snapshot/snapshot.js';
import { discard } from '../steps.js';
import { deliverSnapshot } from './commit-to-store.js';
import { closingLedger, journalledTarget, journalledWrite, type StorePoint } from './store-point.js';

export const storeResumer: Resumer<StorePoint> = {
  async resume(job, point, options) {
    const { state } = point;
    const target = await journalledTarget(point, options);
    const snapshot = await openSnapshot(point.snapshot);
    const { held, removed } = await deliverSnapshot(job, snapshot, target, journalledWrite(point, options), { state });
    return { triples: state.summary.quads, held, removed };
  },
  discard: async (point, options) => discard(closingLedger(await journalledTarget(point, options), point.state)),
};
