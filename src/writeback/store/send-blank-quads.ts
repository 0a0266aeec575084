import { createReadStream } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { filter } from '../../relation/build.js';
import { hasBlankNode } from '../../relation/quads/quads.js';
import type { Snapshot } from '../../snapshot/snapshot.js';
import { skolemizeError } from './refusals.js';
import { contentType, partsOf, type Route, withScopedLabels } from './route.js';
import { quadsIn, spoolLines } from './slices.js';
import { hasCode } from './store-error.js';
import type { StoreWrite } from './store-write.js';

/** Sends the quads with blank nodes, those of a graph in one request. Tries once, since a repeat would double them. */
export async function sendBlankQuads(write: StoreWrite, snapshot: Snapshot, route: Route): Promise<void> {
  const { client, engine, state } = write;
  if (snapshot.manifest.blankQuads === 0) return;
  const blank = withScopedLabels(filter(quadsIn(snapshot), hasBlankNode), state.id);
  for (const [call, lines] of await partsOf(write, snapshot, route, blank)) {
    const { path } = await spoolLines(engine, lines);
    try {
      const headers = {
        'Content-Type': contentType(client.profile, route),
        'Content-Length': String((await stat(path)).size),
      };
      await client.send({ ...call, headers, body: () => createReadStream(path, { highWaterMark: 1 << 20 }) });
    } catch (error) {
      if (!hasCode(error, 'request-too-large')) throw error;
      throw skolemizeError('All quads with blank nodes have to travel in one request, and the store refuses its size.');
    } finally {
      await rm(path, { force: true });
    }
  }
}
