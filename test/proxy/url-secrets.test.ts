import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { addTarget } from '../../src/index.js';
import { scratch } from '../support/scratch.js';
import { asOperator, serve } from './serve.js';

it("lends no secret of a target's URL to a request, and passes on the caller's own", async () => {
  const store = createServer((request, response) => response.writeHead(400).end(`Cannot answer ${request.url}`));
  await once(store.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void store.close());
  const home = scratch()();
  const url = `http://127.0.0.1:${(store.address() as AddressInfo).port}/sparql?access_token=stored&db=a%20b`;
  await addTarget('kg', url, { home, kind: 'generic', check: false });
  const { query, update } = await serve({ home });
  for (const headers of [{}, asOperator, { authorization: 'Bearer mine' }]) {
    expect((await query('ASK {}', headers)).text).toBe('Cannot answer /sparql?db=a%20b');
    expect((await update('CLEAR ALL', headers)).text).toBe('Cannot answer /sparql?db=a%20b');
  }
  const own = await query('ASK {}', {}, '/kg/query?access_token=mine');
  expect(own.text).toBe('Cannot answer /sparql?db=a%20b&access_token=mine');
});
