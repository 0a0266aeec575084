import { q } from '../bookkeeping.js';
import { announceCommit } from '../claim.js';
import { into } from '../graphs.js';
import { inLanes } from '../in-lanes.js';
import { changedMarks, forgetting, markingDone, ownerMarks, recording } from '../marks.js';
import { retryPolicy } from '../retry-policy.js';
import { deleteGradually, fitsForm, update, updateBody, updateEach, updateOnce } from '../sparql.js';
import { stagingGraph, stagingParts } from '../staging-graphs.js';
import { StoreClient } from '../store-client.js';
import { hasCode } from '../store-error.js';
import { clearedGraphs, type StoreWrite, soleGraph, writtenGraphs } from '../store-write.js';
import {
  addedGraphs,
  clearing,
  guardedSwap,
  inserting,
  swapByDifference,
  swapInOne,
  swapSize,
} from '../swap-operations.js';
import { clearInTransaction, transact, updateInTransaction } from '../transaction.js';

/** Tries once to put the staged graphs in place and to mark the write as done. */
export async function swapStaged(write: StoreWrite): Promise<void> {
  const { client, state, delta } = write;
  const { profile } = client;
  write.progress('swapping');
  if (profile.transactions) return swapInTransaction(write);
  await announceCommit(write, await swapSize(write));
  if (profile.swap === 'copy') return copy(write);
  const only = soleGraph(state);
  if (profile.swap === 'difference' && !delta && only !== undefined) {
    return updateOnce(client, [swapByDifference(profile, state, await changedMarks(write), only)]);
  }
  const inOne = async (): Promise<string> => swapInOne(profile, state, await changedMarks(write), delta);
  if (profile.swap === 'operation') return updateOnce(client, [await inOne()]);
  const operations = guardedSwap(profile, state, delta);
  if (fitsForm(profile, operations)) return updateOnce(client, operations);
  await updateBody(client, await inOne());
}

async function swapInTransaction(write: StoreWrite): Promise<void> {
  const { client, state, delta } = write;
  const size = await swapSize(write);
  const { timeLimitField } = client.profile;
  const milliseconds = 1000 * retryPolicy(client.target).timeoutSeconds;
  const run = (operations: readonly string[]): Promise<void> =>
    updateInTransaction(write, operations, timeLimitField ? { [timeLimitField]: milliseconds } : {});
  await transact(write, async () => {
    await (delta ? run(clearing(client.profile, state, delta)) : clearInTransaction(write));
    await run(inserting(client.profile, state, delta));
    await announceCommit(write, size);
  });
}

/** Not atomic, so a cancel waits for it. The staging graphs stay until it is done, which makes a repeat safe. */
async function copy({ client: { profile, target }, state, delta }: StoreWrite): Promise<void> {
  const client = new StoreClient(target);
  // Virtuoso takes three times as long to CLEAR a graph.
  const emptying = delta
    ? clearing(profile, state, delta)
    : clearedGraphs(state).map((graph) => `DROP SILENT GRAPH ${graph}`);
  await updateEach(client, [
    ...forgetting(state.id, state.claimed ?? [], q.marker),
    ...recording(state.id, ownerMarks(state)),
  ]);
  for (const operation of emptying) await deleteGradually(client, operation);
  for (const graph of addedGraphs(state, delta)) await addInTime(client, stagingGraph(state, graph), graph);
  await inLanes(client, stagingParts(state), (part) => update(client, [`ADD ${part} TO ${writtenGraphs(state)[0]}`]));
  await updateEach(client, markingDone(state));
}

/** A share of the subjects: those whose number in Virtuoso leaves this remainder. */
interface Share {
  readonly divisor: number;
  readonly remainder: number;
}

const sharesAtOnce = 8;
const smallestShare = sharesAtOnce ** 3;

/** Virtuoso stops an update after MaxQueryExecutionTime, and a repeat would start again, so the copy is then split. */
async function addInTime(client: StoreClient, from: string, to: string, share?: Share): Promise<void> {
  const { divisor = 1, remainder = 0 } = share ?? {};
  const filter = `FILTER (bif:mod(bif:iri_id_num(bif:iri_to_id(?s)), ${divisor}) = ${remainder})`;
  const operation = share ? `INSERT { ${into(to)} } WHERE { ${into(from)} ${filter} }` : `ADD ${from} TO ${to}`;
  const finished = await client.retrying(() =>
    updateOnce(client, [`${client.profile.autocommit ?? ''}${operation}`]).then(
      () => true,
      (error) => (hasCode(error, 'store-timeout') && divisor < smallestShare ? false : Promise.reject(error)),
    ),
  );
  for (let at = 0; !finished && at < sharesAtOnce; at++) {
    await addInTime(client, from, to, { divisor: divisor * sharesAtOnce, remainder: remainder + at * divisor });
  }
}
