import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { inspect } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { query } from '../../src/index.js';
import { scratch } from '../support/scratch.js';

const secret = 'S3cr+et/T"ok<é =';
const encoded = encodeURIComponent(secret);

/** All that the error of a query shows, from a store that answers so. */
async function failure(answer: RequestListener, search: string, login = {}) {
  const store = createServer(answer).listen(0, '127.0.0.1');
  await once(store, 'listening');
  onTestFinished(() => void store.close());
  const url = `http://127.0.0.1:${(store.address() as AddressInfo).port}/sparql${search}`;
  const options = { home: scratch()(), kind: 'generic', retries: 0, ...login } as const;
  return query(url, 'CONSTRUCT WHERE { ?s ?p ?o }', options).then(() => '', inspect);
}

it.each([
  secret,
  encoded.toLowerCase(),
  encodeURIComponent(encoded),
  String(new URLSearchParams({ '': secret })).slice(1),
  JSON.stringify(secret).slice(1, -1).replace('/', '\\/').replace('é', '\\u00e9'),
  secret.replace('"', '&quot;').replace('<', '&lt;').replace('=', '&#x3D;'),
])('hides a secret that a refusal repeats as %s', async (echo) => {
  const answer: RequestListener = (_, response) => response.writeHead(401).end(`bad token ${echo} here`);
  expect(await failure(answer, `?access_token=${encoded}`)).toContain('bad token *** here');
  expect(await failure(answer, '', { username: 'ann', password: secret })).toContain('bad token *** here');
});

it.each([{ token: 'S3cret' }, { username: 'ann', password: 'S3cret' }])('hides the header of %o', async (login) => {
  const answer: RequestListener = ({ headers }, response) => response.writeHead(403).end(`${headers.authorization}!`);
  expect(await failure(answer, '', login)).toMatch(/: (Bearer|Basic) \*\*\*!/);
});

it.each([
  ['where the text is cut', 401, {}, `${'x'.repeat(294)} ${secret}`],
  ['in a redirect', 302, { location: `/login/${encoded}` }, ''],
  ['after a result', 200, {}, `!!!!>># An error has occurred. The error message was: ${secret}`],
  ['in broken triples', 200, { 'content-type': 'application/n-triples' }, `${secret} has expired`],
])('hides a secret %s', async (_, status, headers, body) => {
  const shown = await failure((_, response) => response.writeHead(status, headers).end(body), `?key=${encoded}`);
  expect(shown).toContain('QuadrilleError');
  expect(shown).not.toContain('S3cr');
});
