import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

/**
 * Stands before a store, to see and disturb what executors post. `onPost` may wait, and gives a status to answer with
 * in the store's place.
 */
export async function startRelay(store: string) {
  const relay = {
    url: '',
    posts: 0,
    refusalHeaders: {},
    onPost: async (_body: Buffer): Promise<number | undefined> => undefined,
    stop() {},
  };
  const server = createServer(async (request, response) => {
    try {
      const body = await buffer(request);
      // The client's requests name their program, and an executor's do not.
      if (!request.headers['user-agent']) {
        relay.posts++;
        const status = await relay.onPost(body);
        if (status) return void response.writeHead(status, relay.refusalHeaders).end('The relay says no.');
      }
      const kept = ['content-type', 'content-encoding', 'authorization', 'accept'].filter(
        (name) => request.headers[name],
      );
      const reply = await fetch(new URL(request.url, store), {
        method: request.method,
        headers: kept.map((name) => [name, request.headers[name] as string]),
        body: ['GET', 'HEAD'].includes(request.method) ? undefined : body,
      });
      const headers = [...reply.headers].filter(([name]) =>
        ['content-type', 'www-authenticate', 'server'].includes(name),
      );
      response.writeHead(reply.status, Object.fromEntries(headers)).end(Buffer.from(await reply.arrayBuffer()));
    } catch {
      response.destroy();
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  relay.url = store.replace(/:\d+/, `:${server.address().port}`);
  relay.stop = () => server.close().closeAllConnections();
  return relay;
}
