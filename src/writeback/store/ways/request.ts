import { Readable } from 'node:stream';
import { bookkeepingGraph, doneTriple, q } from '../bookkeeping.js';
import { announceCommit, commitOnce } from '../claim.js';
import { forgetting, forgettingOldMarks, markingDone, newMarks } from '../marks.js';
import { contentType, linesOf, type Route, withScopedLabels } from '../route.js';
import { linePieces, slicesOf } from '../slices.js';
import { graphUrl, update, withBulkLoad } from '../sparql.js';
import { clearedGraphs, type StoreWrite } from '../store-write.js';
import { gzipped } from '../upload.js';
import type { Way } from './way.js';

/** One streamed request, which the store commits whole or not at all: a PUT of one graph, or a POST that only adds. */
export const request: Way = {
  stage: async () => {},
  swap: (write) => commitOnce(write, () => (clearedGraphs(write.state).length > 0 ? put(write) : post(write))),
};

/** It cannot carry the marker. So the graph has none from before it until after it, and it is safe to repeat. */
async function put(write: StoreWrite): Promise<void> {
  const { client, state } = write;
  const [graph = ''] = clearedGraphs(state);
  await update(client, forgetting(state.id, [graph], q.marker));
  const url = graphUrl(client, graph);
  await stream(write, { kind: 'triples', call: () => ({ method: 'PUT', url }) }, '');
  await update(client, markingDone(state));
}

/** The marks travel with the quads, so they tell whether the request took effect. */
async function post(write: StoreWrite): Promise<void> {
  const { client, state } = write;
  await update(client, forgettingOldMarks(state));
  const marks = [...newMarks(state), doneTriple(state.id)].map((triple) => `${triple} ${bookkeepingGraph} .\n`);
  const url = withBulkLoad(client, client.target.endpoints.graphStore, state.summary.quads);
  await stream(write, { kind: 'quads', call: { method: 'POST', url }, graph: 'g' }, marks.join(''));
}

async function stream(write: StoreWrite, route: Route, ending: string): Promise<void> {
  const { client, engine, snapshot, state } = write;
  const slices = await slicesOf(engine, snapshot);
  async function* body(): AsyncGenerator<Buffer> {
    for (const [at, slice] of slices.entries()) {
      const quads = state.summary.blankQuads > 0 ? withScopedLabels(slice, state.id) : slice;
      yield* linePieces(engine, linesOf(route, quads), 1 << 20);
      write.progress('sending', (at + 1) / slices.length);
    }
    // Until the body ends, breaking off undoes it.
    await announceCommit(write, state.summary.quads);
    yield Buffer.from(ending);
  }
  const ended: Promise<unknown>[] = [];
  const open = (): Readable => {
    const lines = Readable.from(body());
    ended.push(new Promise((closed) => lines.once('close', closed)));
    return gzipped(lines);
  };
  const headers = { 'Content-Type': contentType(client, route), 'Content-Encoding': 'gzip' };
  // A body that was broken off may still be using the engine.
  await client
    .send({ ...(route.kind === 'quads' ? route.call : route.call('')), headers, body: open })
    .finally(() => Promise.all(ended));
}
