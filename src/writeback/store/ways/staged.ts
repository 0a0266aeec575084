import type { StagingPost } from '../../../compute/executors.js';
import type { Snapshot } from '../../../snapshot/snapshot.js';
import { checkCounts, type Expected, expectedOf, expectedWhole } from '../check-counts.js';
import { commitOnce } from '../claim.js';
import { countGraphs } from '../graphs.js';
import { refuseSharedBlankNodes } from '../refusals.js';
import { nTriples, type Route } from '../route.js';
import { sendBlankQuads } from '../send-blank-quads.js';
import { batchBytes, sendGroundQuads } from '../send-ground-quads.js';
import { slicesOf } from '../slices.js';
import { graphUrl, withBulkLoad } from '../sparql.js';
import { registerStagingGraphs, type Side, stagingGraph, stagingGraphSql, stagingParts } from '../staging-graphs.js';
import { hasCode } from '../store-error.js';
import { type StoreWrite, save, writtenGraphs } from '../store-write.js';
import { addedGraphs } from '../swap-operations.js';
import { swapStaged } from './swap-staged.js';
import type { Way } from './way.js';

/** Batches to a staging graph for each graph, then one swap. An upload resumes where it stopped. */
export const staged: Way = {
  async stage(write) {
    const resumed = write.state.sent !== undefined;
    try {
      await fillAndCount(write);
    } catch (error) {
      // What an earlier run staged may be gone, as after a restore of the store.
      if (!resumed || !hasCode(error, 'count-mismatch')) throw error;
      await save(write, { sent: undefined, staged: false });
      await fillAndCount(write);
    }
  },
  swap: (write) => commitOnce(write, () => swapStaged(write)),
};

async function fillAndCount(write: StoreWrite): Promise<void> {
  const { delta, remote } = write;
  if (!write.state.staged) {
    const added = delta?.additions ?? write.snapshot;
    if (write.state.sent === undefined) await startAfresh(write, added);
    const onSent = (sent: number): Promise<void> => save(write, { sent });
    const left = remote ? await remote.post(stagingPosts(write)) : added;
    if (left)
      await sendGroundQuads(write, left, routeTo(write, left, 'add'), remote ? {} : { from: write.state.sent, onSent });
    if (delta) await sendGroundQuads(write, delta.removals, routeTo(write, delta.removals, 'remove'));
    await save(write, { staged: true });
  }
  write.progress('counting');
  await count(write, delta ? expectedOf(write, delta.additions) : expectedWhole(write), 'add');
  if (delta) await count(write, expectedOf(write, delta.removals), 'remove');
}

/** Blank nodes go first, to graphs that are new for each attempt, so one that fails or lands late doubles none. */
async function startAfresh(write: StoreWrite, added: Snapshot): Promise<void> {
  const { client, delta } = write;
  if (!client.profile.takesQuads) await refuseSharedBlankNodes(write);
  // A slice is small enough to be copied in one transaction, which is several times as fast as row by row.
  const inParts = client.profile.swap === 'copy' && !delta && !write.remote && writtenGraphs(write.state).length === 1;
  const parts = inParts ? (await slicesOf(write.engine, added)).length : undefined;
  await client.retrying(async () => {
    await save(write, { attempt: write.state.attempt + 1, parts });
    const { state } = write;
    await registerStagingGraphs(client, state.id, [
      ...addedGraphs(state, delta).map((graph) => stagingGraph(state, graph)),
      ...stagingParts(state),
      ...Object.keys(delta?.removals.manifest.graphs ?? {}).map((graph) => stagingGraph(state, graph, 'remove')),
    ]);
    await sendBlankQuads(write, added, routeTo(write, added, 'add'));
  });
  await save(write, { sent: 0 });
}

function routeTo({ client, state }: StoreWrite, { manifest }: Snapshot, side: Side): Route {
  const parts = stagingParts(state);
  const post = (url: string) => ({ method: 'POST', url: withBulkLoad(client, url, manifest.quads) }) as const;
  return client.profile.takesQuads && Object.keys(manifest.graphs).length > 1
    ? { kind: 'quads', call: post(client.target.endpoints.graphStore), graph: stagingGraphSql(state, side) }
    : {
        kind: 'triples',
        call: (graph, slice = -1) => post(graphUrl(client, parts[slice] ?? stagingGraph(state, graph, side))),
      };
}

function stagingPosts({ client, state }: StoreWrite): StagingPost[] {
  const gzip = client.profile.gzip === 'always';
  return writtenGraphs(state).map((g) => {
    const url = withBulkLoad(client, graphUrl(client, stagingGraph(state, g)), state.summary.graphs[g] ?? 0);
    const headers = { 'Content-Type': nTriples, ...client.loginHeaders('POST', new URL(url)) };
    return { g, url, headers, gzip, batchBytes: batchBytes(client) };
  });
}

async function count({ client, state }: StoreWrite, expected: Expected, side: Side): Promise<void> {
  const graphs = Object.keys(expected.sizes);
  const found = await countGraphs(
    client,
    graphs.map((graph) => stagingGraph(state, graph, side)),
  );
  const inParts = Object.values(await countGraphs(client, stagingParts(state))).reduce((sum, size) => sum + size, 0);
  await checkCounts(
    expected,
    Object.fromEntries(graphs.map((g) => [g, inParts + (found[stagingGraph(state, g, side)] ?? 0)])),
  );
}
