import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { inspect } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { digestSigner } from '../../src/writeback/store/digest.js';
import { resolveStore } from '../../src/writeback/store/resolve-store.js';
import { select, update } from '../../src/writeback/store/sparql.js';
import { StoreClient } from '../../src/writeback/store/store-client.js';
import { makeCertificate } from '../services/database.js';
import { scratch } from '../support/scratch.js';

/** A server that gives these `[status, headers, text]` in turn, and then the last one for ever. */
async function serve(replies, tls?) {
  const requests = [];
  const answer = (request, response) => {
    const [status, headers, text] = replies[Math.min(requests.length, replies.length - 1)];
    requests.push({ url: request.url, authorization: request.headers.authorization, at: performance.now() });
    if (status) response.writeHead(status, headers).end(text);
  };
  const server = (tls ? createTlsServer(tls, answer) : createServer(answer)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `${tls ? 'https://localhost' : 'http://127.0.0.1'}:${server.address().port}/ds`, requests };
}

const clientOf = async (url: string, options = {}) =>
  new StoreClient(await resolveStore({ url }, { kind: 'generic', ...options }));
const write = async (url: string, options = {}) => update(await clientOf(url, options), ['CLEAR SILENT GRAPH <urn:x>']);

describe('retries', () => {
  it('repeats a request after a transient fault, no sooner than Retry-After', async () => {
    const { url, requests } = await serve([[503], [429, { 'Retry-After': '1' }], [204]]);
    await write(url);
    expect(requests).toHaveLength(3);
    expect(requests[2].at - requests[1].at).toBeGreaterThan(990);
  });

  it.each([400, 401, 403, 404, 500])('does not repeat one that got %i', async (status) => {
    const { url, requests } = await serve([[status, {}, '<html><style>p {}</style><p>No\u001b[2J\n  way</p>']]);
    await expect(write(url)).rejects.toThrow(`(HTTP ${status}: No [2J way).`);
    expect(requests).toHaveLength(1);
  });

  it('gives up on a store that stays silent', async () => {
    const { url } = await serve([[]]);
    await expect(write(url, { timeoutSeconds: 0.1, retries: 0 })).rejects.toThrow(/stopped answering \(timeout/);
  });

  it('says so when a web page answers in place of a store', async () => {
    const { url } = await serve([[200, {}, '<html>Welcome</html>']]);
    await expect(select(await clientOf(url), 'SELECT * {}')).rejects.toMatchObject({ code: 'not-a-store' });
  });
});

it('names the endpoint flags for a Fuseki dataset that has only named endpoints', async () => {
  const { url } = await serve([[400, {}, 'No endpoint for request']]);
  await expect(write(url)).rejects.toMatchObject({ hint: expect.stringContaining('--update-endpoint') });
});

describe('logins', () => {
  it("sends GraphDB's own token under its own scheme", async () => {
    const { url, requests } = await serve([[204]]);
    await write(url, { token: 'GDB abc' });
    expect(requests[0].authorization).toBe('GDB abc');
  });

  it('follows a redirect within the origin, and never to another', async () => {
    const other = await serve([[204]]);
    const { url, requests } = await serve([
      [307, { Location: '/moved' }],
      [307, { Location: other.url }],
    ]);
    await expect(write(url, { token: 'secret' })).rejects.toMatchObject({ code: 'store-redirect' });
    expect(requests.map(({ url, authorization }) => `${url} ${authorization}`)).toEqual([
      '/ds Bearer secret',
      '/moved Bearer secret',
    ]);
    expect(other.requests).toEqual([]);
  });

  it('takes a login from the URL, and shows it in no error', async () => {
    const { url, requests } = await serve([[401], [204], []]);
    const client = await clientOf(url.replace('//', '//ann:s%40cret+1@'), { timeoutSeconds: 0.5, retries: 0 });
    await update(client, ['CLEAR SILENT GRAPH <urn:x>']);
    expect(requests.map(({ authorization }) => authorization)).toEqual([undefined, `Basic ${btoa('ann:s@cret+1')}`]);
    const shown = inspect(await select(client, 'SELECT * {}').catch((error) => error), { depth: 20 });
    expect(shown).toMatch(url);
    expect(shown).not.toMatch(/cret|Basic/);
  });

  it('answers a SHA-256 Digest challenge that comes among others', () => {
    const challenge =
      'Basic realm="b", Digest realm="r, \\"x\\"", qop="auth,auth-int", algorithm=SHA-256, nonce="n", opaque="o"';
    const header = digestSigner(challenge, 'ann', 'pw')('POST', new URL('http://store/ds?graph=a'));
    const [, cnonce] = /cnonce="(\w+)"/.exec(header);
    const hash = (text: string) => createHash('sha256').update(text).digest('hex');
    const response = hash(`${hash('ann:r, "x":pw')}:n:00000001:${cnonce}:auth:${hash('POST:/ds?graph=a')}`);
    expect(header).toMatch(`realm="r, \\"x\\"", nonce="n", uri="/ds?graph=a", response="${response}", opaque="o"`);
  });
});

it('verifies TLS, with a custom authority where one is given', async () => {
  const { certificate, key } = await makeCertificate(scratch()(), 'localhost');
  const { url, requests } = await serve([[204]], { cert: readFileSync(certificate), key: readFileSync(key) });
  await expect(write(url, { token: 't' })).rejects.toMatchObject({
    code: 'tls',
    hint: expect.stringMatching('--ca-file'),
  });
  await expect(write(url.replace('localhost', '127.0.0.1'), { caFile: certificate })).rejects.toMatchObject({
    code: 'tls',
  });
  expect(requests).toEqual([]);
  await write(url, { caFile: certificate });
  expect(requests).toHaveLength(1);
});
