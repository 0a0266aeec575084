import { toQuadrilleError } from '../../errors/describe-error.js';
import type { ErrorCode } from '../../errors/error-code.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { shrinkCodes } from '../refuse-shrink.js';
import type { SparqlStore } from '../sparql-store.js';
import { begin } from './begin.js';
import { eachGraph, guardOf, inBooks, q } from './bookkeeping.js';
import { checkCounts, expectedWhole } from './check-counts.js';
import { rivals, settle, standingOf, supersededError } from './claim.js';
import { countGraphs } from './graphs.js';
import { inChunks } from './in-chunks.js';
import type { Profile } from './profiles.js';
import { profiles } from './profiles.js';
import { recordingRows } from './recorded-rows.js';
import { refusesStreams } from './send-stream.js';
import { update, updateEach } from './sparql.js';
import { removeWrite, stagingGraphsOf } from './staging-graphs.js';
import { hasCode, StoreError } from './store-error.js';
import type { WriteState } from './store-write.js';
import { type Ledger, type StoreWrite, save, type WayName, wholeGraphs } from './store-write.js';
import { rollBack } from './transaction.js';
import { batches } from './ways/batches.js';
import { request } from './ways/request.js';
import { staged } from './ways/staged.js';
import { transaction } from './ways/transaction.js';
import type { Way } from './ways/way.js';

const ways: Readonly<Record<WayName, Way>> = { request, transaction, staged, batches };

/**
 * The first step of a write, and of each resume. It claims the graphs, and stages and counts what its way lets it,
 * with no change to the target. Gives false where no swap is left to do.
 */
export async function prepare(write: StoreWrite): Promise<boolean> {
  if (!(await begin(write))) return false;
  await ways[write.state.way as WayName].stage(write);
  return true;
}

/** Changes the target. */
export async function swap(write: StoreWrite): Promise<void> {
  try {
    await ways[write.state.way as WayName].swap(write);
  } catch (error) {
    if (write.state.way !== 'request' || !refusesStreams(error)) throw error;
    await save(write, { way: 'staged' });
    await staged.stage(write);
    await staged.swap(write);
  }
}

/** A success status is no proof: the store has to show the write as done, and each graph at its size. */
export async function confirm(write: StoreWrite): Promise<void> {
  const { client, state } = write;
  if (state.confirmed || state.claimed?.length === 0) return;
  write.progress('counting');
  const { live, done } = await standingOf(client, state.id);
  if (!done && !live) throw supersededError();
  if (!done) {
    throw new QuadrilleError(
      'unconfirmed',
      `The store at ${client.target.url} reported success, but does not show the change.`,
      {
        hint: 'Check that its query, update and graph store endpoints lead to the same dataset, and see its log.',
      },
    );
  }
  const found = await countGraphs(client, state.write.mode === 'replace' ? (state.claimed ?? []) : wholeGraphs(state));
  // Others may add to a graph that we add to, but a surplus after a replace is old data, or doubled blank nodes.
  const mayExceed = state.write.mode === 'add' && state.summary.blankQuads === 0;
  const merged = await checkCounts(expectedWhole(write), found, mayExceed).catch(async (error) => {
    if ((await rivals(write, q.done)).length > 0) throw supersededError();
    await disown(write);
    throw error;
  });
  if (merged) write.notice(merged);
  await save(write, { confirmed: found });
}

/** Records a confirmed write's rows. Removes its staging graphs and bookkeeping, and those of the writes that it superseded. */
export async function cleanUp(ledger: Ledger): Promise<void> {
  const { client, state } = ledger;
  for (const rival of await rivals(ledger)) {
    const { live, done } = await standingOf(client, rival);
    // A later write that is done still has to read its record.
    if (!live && !(done && rival > state.id)) await removeWrite(client, rival);
  }
  await updateEach(client, recordingRows(state));
  await removeWrite(client, state.id);
}

/** Gives a write up, and removes what it left in the store. Gives a sentence on the state of the target. */
export async function discard(ledger: Ledger): Promise<string> {
  const { client, state } = ledger;
  if (state.claimed === undefined) return unchanged;
  await client.retrying(() => rollBack(ledger));
  await update(client, [`DELETE WHERE { ${guardOf(state.id)} }`]);
  const done = state.confirmed || (await settle(ledger)).done;
  await removeWrite(client, state.id, stagingGraphsOf(state));
  if (done) return 'The store had already committed the new graph.';
  const doubt = state.touched && doubtOn(client.profile);
  return doubt ? `${doubt} until the job is run anew with --remove-all.` : unchanged;
}

const unchanged = 'The target is unchanged.';

/** Why a commit that failed may have left part of a graph. */
function doubtOn({ swap, known }: Profile): string | undefined {
  if (swap === 'copy') return 'This store has no atomic updates, so the graph may be partial';
  return known ? undefined : 'If this store can stop in the middle of one update operation, the graph may be partial';
}

/** What is known of the target after a failure, without asking the store. */
export function outcomeOf({ profile }: SparqlStore, state: WriteState): string {
  if (state.confirmed) return 'The target holds the new graph, and only the cleaning up is left.';
  if (!state.touched) return unchanged;
  const doubt = doubtOn(profiles[profile]);
  return doubt
    ? `${doubt} until the job is resumed, or run anew with --remove-all.`
    : 'The target holds the old graph or the new one, whole.';
}

/** Whether a write that failed so could succeed if it were resumed. */
export function canResume(cause: unknown): boolean {
  const error = toQuadrilleError(cause);
  const refused: ErrorCode[] = ['superseded', 'stale-baseline', 'foreign-graph', 'needs-skolemize', 'no-default-graph'];
  const hopeless: ErrorCode[] = ['data-error', 'reserved-graph', 'too-many-graphs', 'count-mismatch', 'unconfirmed'];
  return (
    !hasCode(error, ...refused, ...hopeless, ...shrinkCodes) &&
    !(error instanceof StoreError && [400, 415, 422].includes(error.status))
  );
}

/** A graph that is not as it was sent must not pass for a baseline. */
function disown({ client, state }: Ledger): Promise<void> {
  const marker = inBooks(`?g ${q.marker} "${state.id}"`);
  const removals = inChunks(state.claimed ?? []).map(
    (chunk) => `DELETE { ${marker} } WHERE { ${eachGraph(chunk)} ${marker} }`,
  );
  return updateEach(client, removals);
}
