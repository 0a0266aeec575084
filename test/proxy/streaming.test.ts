import { once } from 'node:events';
import { get } from 'node:http';
import { createServer } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setImmediate as turn } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { addTarget } from '../../src/index.js';
import { scratch } from '../support/scratch.js';
import { serve } from './serve.js';

/** Asks through the proxy for a store's answer that is these bytes, after which the store hangs up. */
async function answerOf(bytes: string) {
  const store = createServer((socket) => socket.on('error', () => {}).once('data', () => socket.end(bytes)));
  await once(store.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void store.close());
  const home = scratch()();
  await addTarget('kg', `http://127.0.0.1:${store.address().port}`, { home, kind: 'generic', check: false });
  const { url } = await serve({ home });
  return (await once(get(`${url}/kg/query?query=ASK%7B%7D`, { agent: false }), 'response'))[0];
}

it.each([
  ['a length', (size) => `Content-Length: ${size}\r\n`],
  ['no length', () => ''],
])('gives a slow client the whole of an answer with %s from a store that has already hung up', async (_, header) => {
  for (const size of [65_536, 3e6]) {
    const reply = await answerOf(`HTTP/1.1 200 OK\r\nConnection: close\r\n${header(size)}\r\n${'x'.repeat(size)}`);
    let read = 0;
    for await (const chunk of reply) read += (await turn(chunk)).length;
    expect(read).toBe(size);
  }
});

it('breaks the connection when the store does, so a part never looks whole', async () => {
  const whole = answerOf('HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n4\r\npart\r\n').then(buffer);
  await expect(whole).rejects.toMatchObject({ code: 'ECONNRESET' });
});

it('gives 502 for an answer that is not HTTP', async () => {
  expect((await answerOf('nonsense')).statusCode).toBe(502);
});
