import type { IncomingMessage } from 'node:http';
import { refusal } from './refusal.js';
import type { Room } from './room.js';

/** No more than its connection buffers anyway, so it never waits. */
const smallBody = 65_536;

/** Holds a request's body while `use` runs. A large one stays with its client until `room` has its bytes free. */
export async function withBody(
  request: IncomingMessage,
  { limit, room }: { readonly limit: number; readonly room: Room },
  use: (body: Buffer) => Promise<void>,
): Promise<void> {
  let held = 0;
  const admit = async (): Promise<void> => {
    const left = new AbortController();
    request.once('error', (error) => left.abort(error));
    const size = Number(request.headers['content-length'] ?? limit);
    await room.enter(size, left.signal);
    if (left.signal.aborted) room.leave(size);
    else held = size;
  };
  try {
    const body = await readBody(request, limit, admit);
    if (held > body.length) {
      room.leave(held - body.length);
      held = body.length;
    }
    await use(body);
  } finally {
    if (held > 0) room.leave(held);
  }
}

function readBody(request: IncomingMessage, limit: number, admit: () => Promise<void>): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let admitted: Promise<unknown> | undefined;
    const refuse = (): void => {
      chunks.length = 0;
      // The rest is dropped as it comes. Closing instead would often lose the answer.
      request.removeAllListeners('data').resume();
      reject(refusal('too-large', `This body is over ${limit} bytes.`, 'Split it, or raise --max-body.'));
    };
    if (Number(request.headers['content-length']) > limit) return refuse();
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > limit) return refuse();
      chunks.push(chunk);
      if (size <= smallBody || admitted) return;
      request.pause();
      admitted = admit().then(() => request.resume(), reject);
    });
    const end = (): void => resolve(Buffer.concat(chunks.splice(0)));
    request.on('end', () => (admitted ? admitted.then(end) : end())).on('error', reject);
  });
}
