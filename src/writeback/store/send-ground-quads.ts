import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import pLimit from 'p-limit';
import type { Relation } from '../../relation/relation.js';
import type { Snapshot } from '../../snapshot/snapshot.js';
import { inChunks } from './in-chunks.js';
import type { Call } from './profiles.js';
import { contentType, groundOf, linesOf, partsOf, type Route } from './route.js';
import { quickly, refusesStreams, sendStream, streamPieceBytes, takesStreams } from './send-stream.js';
import { linePieces, slicesOf } from './slices.js';
import type { StoreClient } from './store-client.js';
import { hasCode } from './store-error.js';
import type { StoreWrite } from './store-write.js';

/** A store that refuses a batch of this size refuses for another reason. */
const smallestBatch = 20_000;
const slicesPerStream = 20;

export const batchBytes = ({ target, profile }: StoreClient): number => target.batchBytes ?? profile.batchBytes;

export interface GroundOptions {
  /** How many slices the store has already. */
  readonly from?: number;
  /** Called as that number grows. */
  onSent?(slices: number): Promise<void>;
  beforeBatch?(): Promise<void>;
}

/** Sends the quads with no blank node, in requests that are each retried. */
export async function sendGroundQuads(
  write: StoreWrite,
  snapshot: Snapshot,
  route: Route,
  options: GroundOptions = {},
): Promise<void> {
  const all = await slicesOf(write.engine, snapshot);
  const slices = snapshot.manifest.blankQuads > 0 ? all.map(groundOf) : all;
  const onSent = async (count: number): Promise<void> => {
    write.progress('sending', count / slices.length);
    await options.onSent?.(count);
  };
  const upload = { ...options, write, snapshot, route, slices, onSent, from: options.from ?? 0 };
  await sendBatches({ ...upload, from: takesStreams(write.client) ? await sendStreams(upload) : upload.from });
}

interface Upload extends Required<Pick<GroundOptions, 'from' | 'onSent'>>, Pick<GroundOptions, 'beforeBatch'> {
  readonly write: StoreWrite;
  readonly snapshot: Snapshot;
  readonly route: Route;
  readonly slices: readonly Relation[];
}

/** Many slices to a request, since each commit or bulk load has a price. Gives how many the store then has. */
async function sendStreams({
  write: { client, engine },
  snapshot,
  route,
  slices,
  from,
  onSent,
}: Upload): Promise<number> {
  const call = route.kind === 'quads' ? route.call : route.call(Object.keys(snapshot.manifest.graphs)[0] ?? '');
  let sent = from;
  for (const group of inChunks(slices.slice(from), slicesPerStream)) {
    async function* parts(): AsyncGenerator<Buffer> {
      for (const slice of group) yield* linePieces(engine, linesOf(route, slice), streamPieceBytes);
    }
    try {
      await client.retrying(() => sendStream(client, call, contentType(client.profile, route), parts));
    } catch (error) {
      if (refusesStreams(error)) break;
      throw error;
    }
    sent += group.length;
    await onSent(sent);
  }
  return sent;
}

/** Two batches for each writer are made ready while others travel, since every other one may be a short remainder. */
async function sendBatches({ write, snapshot, route, slices, from, onSent, beforeBatch }: Upload): Promise<void> {
  const { client, engine } = write;
  const limit = pLimit(client.profile.writers);
  let size = batchBytes(client);
  let failed = false;
  const gzipped = client.profile.gzip === 'always' || (client.profile.gzip && write.state.transaction !== undefined);
  const pack = (lines: Buffer): Promise<Buffer> => (gzipped ? promisify(gzip)(lines, quickly) : Promise.resolve(lines));

  const send = async (call: Call, lines: Buffer, packed: Promise<Buffer> = pack(lines)): Promise<void> => {
    const headers = {
      'Content-Type': contentType(client.profile, route),
      ...(gzipped && { 'Content-Encoding': 'gzip' }),
    };
    try {
      const body = await packed;
      await client.retrying(() => client.send({ ...call, headers, body }));
    } catch (error) {
      const middle = lines.lastIndexOf(10, lines.length >> 1) + 1;
      if (!hasCode(error, 'request-too-large') || middle === 0 || lines.length < smallestBatch) throw error;
      size = Math.min(size, middle);
      await send(call, lines.subarray(0, middle));
      await send(call, lines.subarray(middle));
    }
  };

  /** In the order of sending. One without a promise stands for the end of a slice. */
  const queue: { readonly slice: number; readonly sent?: Promise<void> }[] = [];
  const awaitOldest = async (): Promise<void> => {
    const { slice, sent } = queue.shift() as (typeof queue)[number];
    if (sent) return sent;
    await onSent(slice + 1);
  };
  try {
    for (let slice = from; slice < slices.length; slice++) {
      for (const [call, part] of await partsOf(write, snapshot, route, slices[slice] as Relation, slice)) {
        for await (const lines of linePieces(engine, part, size)) {
          const packed = pack(lines);
          const sent = limit(async () => {
            if (failed) return;
            await beforeBatch?.();
            await send(call, lines, packed);
          });
          sent.catch(() => (failed = true));
          queue.push({ slice, sent });
          while (queue.filter((entry) => entry.sent).length > 2 * limit.concurrency) await awaitOldest();
        }
      }
      queue.push({ slice });
    }
    while (queue.length > 0) await awaitOldest();
  } finally {
    // Nothing may still be on its way when the caller cleans up.
    failed = true;
    await Promise.allSettled(queue.map(({ sent }) => sent));
  }
}
