import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { Call } from './profiles.js';
import type { StoreClient } from './store-client.js';
import { hasCode, refusalError, StoreError } from './store-error.js';

/** RDF shrinks tenfold even so, and a higher level would be slower than a fast store. */
export const quickly = { level: 1, chunkSize: 1 << 18 };

export const streamPieceBytes = 1 << 20;

/** A batch size is a limit on every request. */
export const takesStreams = ({ profile, target }: StoreClient): boolean =>
  profile.atomicPost && target.batchBytes === undefined;

export const lockedByStreamError = (): QuadrilleError =>
  new QuadrilleError('locked-by-stream', 'The store takes no other write while an upload is open.');

/** A proxy may limit what the store would take, or want to be told the length. */
export const refusesStreams = (error: unknown): boolean =>
  hasCode(error, 'locked-by-stream') || (error instanceof StoreError && [411, 413].includes(error.status));

/** Sends a body of any size, gzipped and in bounded memory. Tries once. */
export async function sendStream(
  client: StoreClient,
  call: Call,
  type: string,
  parts: () => AsyncGenerator<Buffer>,
): Promise<void> {
  const closed: Promise<unknown>[] = [];
  const body = (): Readable => {
    const text = Readable.from(parts());
    closed.push(new Promise((done) => text.once('close', done)));
    return pipeline(text, createGzip(quickly), () => {});
  };
  const headers = { 'Content-Type': type, 'Content-Encoding': 'gzip' };
  // A body that was broken off may still be using the engine.
  await client.send({ ...call, headers, body }).finally(() => Promise.all(closed));
}

/** Sends an update as a stream. One that outgrows the store's limit is broken off, and counts as refused for its size. */
export function streamUpdate(client: StoreClient, parts: () => AsyncIterable<Buffer>): Promise<void> {
  const { profile, target } = client;
  return sendStream(
    client,
    { method: 'POST', url: target.endpoints.update },
    'application/sparql-update',
    async function* () {
      let left = profile.streamedUpdate?.bytes ?? 0;
      for await (const part of parts()) {
        left -= part.length;
        if (left < 0) throw refusalError(target, { status: 413, text: '' });
        yield part;
      }
    },
  );
}
