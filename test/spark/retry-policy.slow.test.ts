import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { SparqlStore } from '../../src/writeback/sparql-store.js';
import { retryPolicy } from '../../src/writeback/store/retry-policy.js';
import { StoreClient } from '../../src/writeback/store/store-client.js';
import { available } from '../services/service.js';
import { sparkPrograms } from '../services/spark.js';

/** Posts as an executor does, and prints each wait in place of waiting. */
const executor = `
import contextlib, json, sys, time
import quadrille_runner as runner
time.sleep = print
with contextlib.suppress(runner.Refused):
    runner.send(json.loads(sys.argv[1]), b"line\\n")`;

async function refusingStore(settings: object, status: number, text = '', headers = {}) {
  let requests = 0;
  const server = createServer((request, response) => {
    requests++;
    request.resume().on('end', () => response.writeHead(status, headers).end(text));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const store = {
    url,
    endpoints: { query: url, update: url, graphStore: url },
    profile: 'generic',
    ...settings,
  } as SparqlStore;
  return {
    async clientRetries() {
      const client = new StoreClient(store);
      await expect(client.retrying(() => client.send({ method: 'POST', url }))).rejects.toThrow(`HTTP ${status}`);
      return requests - 1;
    },
    async executorWaits() {
      const target = JSON.stringify({ ...retryPolicy(store), url, headers: {}, gzip: false });
      const { stdout } = await promisify(execFile)('python3', ['-B', '-c', executor, target], { cwd: 'assets' });
      return stdout.split('\n').filter(Boolean).map(Number);
    },
  };
}

describe.runIf(await available(sparkPrograms))("the client's policy of retries, on an executor", () => {
  test('by default gives 6 retries with growing waits, and allows an hour of silence', async () => {
    expect(retryPolicy({ profile: 'generic' } as SparqlStore).timeoutSeconds).toBe(3600);
    const waits = await (await refusingStore({}, 503)).executorWaits();
    expect(waits.map((wait, at) => Math.floor(wait / (0.1 * 2.5 ** at)))).toEqual([1, 1, 1, 1, 1, 1]);
  });

  test.each([
    ['seconds', () => '40', 40, 41],
    ['a date', () => new Date(Date.now() + 200_000).toUTCString(), 140, 201],
    ['more than five minutes', () => '86400', 300, 301],
    ['a past date', () => new Date(0).toUTCString(), 0, 1],
    ['nonsense', () => 'soon', 0, 1],
  ])('follows a Retry-After of %s', async (_, header, least, most) => {
    const [wait] = await (await refusingStore({ retries: 1 }, 429, '', { 'retry-after': header() })).executorWaits();
    expect(wait).toBeGreaterThan(least);
    expect(wait).toBeLessThan(most);
  });

  test.each([
    ['generic', 503, '', {}, 2],
    ['generic', 500, '', {}, 0],
    ['generic', 429, 'Operation timed out', {}, 0],
    ['generic', 500, '{\n"code": "ConcurrentModificationException"}', {}, 2],
    ['virtuoso', 500, 'Virtuoso 40001 Error SR172: Transaction deadlocked', {}, 2],
    ['stardog', 409, '', { 'SD-Error-Code': 'QEWCE2' }, 2],
  ])('repeats what the client repeats: %s, %i %j', async (profile, status, text, headers, retries) => {
    const store = await refusingStore({ profile, retries: 2 }, status, text, headers);
    expect([await store.clientRetries(), (await store.executorWaits()).length]).toEqual([retries, retries]);
  });
});
