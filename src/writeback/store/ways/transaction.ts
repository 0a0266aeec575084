import { quad } from '../../../relation/quads/quads.js';
import { announceCommit, commitOnce } from '../claim.js';
import type { Route } from '../route.js';
import { sendBlankQuads } from '../send-blank-quads.js';
import { sendGroundQuads } from '../send-ground-quads.js';
import { writtenGraphs } from '../store-write.js';
import { clearInTransaction, inTransaction, transact } from '../transaction.js';
import type { Way } from './way.js';

/** Batches within one of the store's own transactions. No staging graph is ever visible, and a retry starts anew. */
export const transaction: Way = {
  stage: async () => {},
  swap: (write) =>
    commitOnce(write, () =>
      transact(write, async () => {
        const { snapshot, state } = write;
        await clearInTransaction(write);
        // A store parses the graph's IRI anew on each line of N-Quads.
        const route: Route =
          writtenGraphs(state).length === 1
            ? { kind: 'triples', call: (graph) => inTransaction(write, 'add', graph) }
            : { kind: 'quads', call: inTransaction(write, 'add'), graph: quad.g };
        await sendBlankQuads(write, snapshot, route);
        await sendGroundQuads(write, snapshot, route);
        write.progress('committing');
        await announceCommit(write, state.summary.quads);
      }),
    ),
};
