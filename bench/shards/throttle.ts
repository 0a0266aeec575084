import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';

export interface Throttle {
  readonly url: string;
  stop(): void;
}

/** A loopback proxy through which a store takes at most so many lines a second, over all its requests together. */
export async function throttle(store: string, linesPerSecond: number): Promise<Throttle> {
  let freeAt = 0;
  async function* paced(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    // Idle time earns nothing, but a late timer within one request is made up for.
    freeAt = Math.max(freeAt, performance.now());
    for await (const chunk of body) {
      for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) freeAt += 1000 / linesPerSecond;
      if (freeAt > performance.now() + 1) await sleep(freeAt - performance.now());
      yield chunk;
    }
  }
  const server = createServer((incoming, outgoing) => {
    const { 'content-encoding': encoding, ...headers } = incoming.headers;
    if (encoding) delete headers['content-length'];
    const onward = request(new URL(incoming.url ?? '/', store), { method: incoming.method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers)),
    );
    pipeline(incoming, encoding ? createGunzip() : new PassThrough(), paced, onward).catch(() => outgoing.destroy());
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    stop: () => server.close().closeAllConnections(),
  };
}
