import { createReadStream } from 'node:fs';
import { rm, stat } from 'node:fs/promises';
import { pipeline, type Readable } from 'node:stream';
import { promisify } from 'node:util';
import { createGzip, gzip } from 'node:zlib';
import pLimit from 'p-limit';
import { type Snapshot, snapshotQuads } from '../../snapshot/snapshot.js';
import type { Sql } from '../../sql/dialect.js';
import { duckdb } from '../../sql/duckdb-dialect.js';
import { hasBlankNode } from '../../sql/quads.js';
import type { Call } from './profiles.js';
import { skolemizeError } from './refusals.js';
import { contentType, groundOf, linesOf, type Route, withScopedLabels } from './route.js';
import { linePieces, slicesOf, spoolLines } from './slices.js';
import type { StoreClient } from './store-client.js';
import { hasCode } from './store-error.js';
import type { StoreWrite } from './store-write.js';

/** RDF shrinks tenfold even so, and a higher level would be slower than a fast store. */
const quickly = { level: 1, chunkSize: 1 << 18 };
/** A store that refuses a batch of this size refuses for another reason. */
const smallestBatch = 20_000;

export const gzipped = (source: Readable): Readable => pipeline(source, createGzip(quickly), () => {});

export const batchBytes = ({ target, profile }: StoreClient): number => target.batchBytes ?? profile.batchBytes;

/** The requests that `from` needs on this route: one, or one for each graph. */
async function partsOf(
  { engine }: StoreWrite,
  { manifest }: Snapshot,
  route: Route,
  from: Sql,
): Promise<[Call, Sql][]> {
  if (route.kind === 'quads') return [[route.call, linesOf(route, from)]];
  const [only, ...others] = Object.keys(manifest.graphs);
  if (others.length === 0) return [[route.call(only as string), linesOf(route, from)]];
  const present = await engine.query(`SELECT DISTINCT g FROM ${from}`);
  return present.map(({ g }) => [route.call(g as string), linesOf(route, from, g as string)]);
}

/** Sends the quads with blank nodes, those of a graph in one request. Tries once, since a repeat would double them. */
export async function sendBlankQuads(write: StoreWrite, snapshot: Snapshot, route: Route): Promise<void> {
  const { client, engine, state } = write;
  if (snapshot.manifest.blankQuads === 0) return;
  const blank = withScopedLabels(`(FROM (${snapshotQuads(snapshot, duckdb).select}) WHERE ${hasBlankNode})`, state.id);
  for (const [call, lines] of await partsOf(write, snapshot, route, blank)) {
    const { path } = await spoolLines(engine, lines);
    try {
      const headers = { 'Content-Type': contentType(route), 'Content-Length': String((await stat(path)).size) };
      await client.send({ ...call, headers, body: () => createReadStream(path, { highWaterMark: 1 << 20 }) });
    } catch (error) {
      if (!hasCode(error, 'request-too-large')) throw error;
      throw skolemizeError('All quads with blank nodes have to travel in one request, and the store refuses its size.');
    } finally {
      await rm(path, { force: true });
    }
  }
}

export interface GroundOptions {
  /** How many slices the store has already. */
  readonly from?: number;
  /** Called as that number grows. */
  onSent?(slices: number): Promise<void>;
  beforeBatch?(): Promise<void>;
}

/** Sends the quads with no blank node in batches, each retried. One batch is made ready while others travel. */
export async function sendGroundQuads(
  write: StoreWrite,
  snapshot: Snapshot,
  route: Route,
  { from = 0, onSent, beforeBatch }: GroundOptions = {},
): Promise<void> {
  const { client, engine } = write;
  const slices = await slicesOf(engine, snapshot);
  const limit = pLimit(client.profile.writers);
  let size = batchBytes(client);
  let failed = false;

  const send = async (call: Call, lines: Buffer, packed: Promise<Buffer> = pack(client, lines)): Promise<void> => {
    const headers = {
      'Content-Type': contentType(route),
      ...(client.profile.gzip && { 'Content-Encoding': 'gzip' }),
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
    write.progress('sending', (slice + 1) / slices.length);
    await onSent?.(slice + 1);
  };
  try {
    for (let slice = from; slice < slices.length; slice++) {
      const quads = slices[slice] as Sql;
      for (const [call, select] of await partsOf(
        write,
        snapshot,
        route,
        snapshot.manifest.blankQuads ? groundOf(quads) : quads,
      )) {
        for await (const lines of linePieces(engine, select, size)) {
          const packed = pack(client, lines);
          const sent = limit(async () => {
            if (failed) return;
            await beforeBatch?.();
            await send(call, lines, packed);
          });
          sent.catch(() => (failed = true));
          queue.push({ slice, sent });
          while (queue.filter((entry) => entry.sent).length > limit.concurrency) await awaitOldest();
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

const pack = ({ profile }: StoreClient, lines: Buffer): Promise<Buffer> =>
  profile.gzip ? promisify(gzip)(lines, quickly) : Promise.resolve(lines);
