import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

const secret = 'hunter2';
const asked: string[] = [];
/** An empty store that refuses data, and quotes the address as servers do. */
const server = createServer(async (request, response) => {
  asked.push(request.url ?? '');
  let body = '';
  for await (const chunk of request) body += chunk;
  if (body.includes('marker') || request.headers['content-encoding'])
    response.writeHead(503).end(`No ${request.url} now`);
  else if (body.includes('probe') && body.startsWith('query=')) response.end('{"results":{"bindings":[{}]}}');
  else if (request.headers.accept?.includes('json'))
    response.end('{"head":{},"boolean":true,"results":{"bindings":[]}}');
  else response.end();
}).listen(0, '127.0.0.1');
await once(server, 'listening');
afterAll(() => void server.close());
const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/sparql?access_token=${secret}`;

test.each([
  `query local x --pasword=${secret}`,
  `query local x -w${secret}`,
  `--passwd=${secret} query`,
  `pipe @read a.nt @write - --pasword=${secret}`,
  `pipe @read a.nt @upload local -p${secret}`,
  `query local x --timeout http://u:${secret}@h`,
])('a mistyped command does not echo its password: %s', async (command) => {
  const { stderr, status } = await runCli(command.split(' '));
  expect(stderr).toMatch(/^error: /);
  expect(stderr).not.toContain(secret);
  expect(status).toBe(2);
});

test.each(['kg', url])("a token in a store's URL is sent, and neither shown nor journalled", async (db) => {
  const path = scratch({ 'a.nt': '<http://e/s> <http://e/p> "marker" .\n' });
  const shown: string[] = [];
  const run = async (...args: string[]) => {
    const env = { ...process.env, QUADRILLE_HOME: path('home'), QUADRILLE_DEBUG: '1' };
    const { stdout, stderr } = await runCli(args, { env });
    shown.push(stdout, stderr);
    return stdout + stderr;
  };
  expect(await run('target', 'add', 'kg', url, '--kind', 'generic', '--no-check')).toContain('access_token=***');
  await run('target', 'list', '--json');
  const flags = ['--kind', 'generic', '--retries', '1'];
  expect(await run('pipe', '@read', path('a.nt'), '@upload', '-g', 'urn:g', db, ...flags)).toContain('job resume');
  const [job] = readdirSync(path('home/jobs'));
  shown.push(readFileSync(path(`home/jobs/${job}/journal.json`), 'utf8'));
  if (db === url) expect(await run('job', 'resume', job)).toContain('Give its value with --token.');
  asked.length = 0;
  expect(await run('job', 'resume', job, ...(db === url ? ['--token', secret] : []))).toContain('HTTP 503');
  expect(new Set(asked.map((one) => new URL(one, url).searchParams.get('access_token')))).toEqual(new Set([secret]));
  expect(shown.join('\n')).not.toContain(secret);
});
