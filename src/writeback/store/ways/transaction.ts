import { announceCommit, commitOnce } from '../claim.js';
import { markingDone } from '../marks.js';
import type { Route } from '../route.js';
import { sendBlankQuads } from '../send-blank-quads.js';
import { sendGroundQuads } from '../send-ground-quads.js';
import { updateOnce } from '../sparql.js';
import { clearInTransaction, commitTransaction, inTransaction, openTransaction } from '../transaction.js';
import type { Way } from './way.js';

/** Batches within one of the store's own transactions. No staging graph is ever visible, and a retry starts anew. */
export const transaction: Way = {
  stage: async () => {},
  swap: (write) =>
    commitOnce(write, async () => {
      const { client, snapshot, state } = write;
      await openTransaction(write);
      await clearInTransaction(write);
      // Before the quads, since a store may index all that the transaction holds to answer a WHERE.
      await updateOnce(client, markingDone(state), inTransaction(write, 'update'));
      const route: Route = { kind: 'quads', call: inTransaction(write, 'add'), graph: 'g' };
      await sendBlankQuads(write, snapshot, route);
      await sendGroundQuads(write, snapshot, route);
      write.progress('committing');
      await announceCommit(write, state.summary.quads);
      await commitTransaction(write);
    }),
};
