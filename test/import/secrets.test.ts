import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { withoutPasswords } from '../../src/errors/redact-secrets.js';
import {
  addVirtualGraph,
  checkWorkflow,
  describeError,
  importVirtualGraph,
  listVirtualGraphs,
  pipe,
  readPrefixes,
  redactSecrets,
} from '../../src/index.js';
import { scratch } from '../support/scratch.js';

const readers = {
  'w.yaml': (file) => checkWorkflow(file),
  'm.sms': (file, path) => importVirtualGraph(path('out.nt'), [file, path('a.csv')]),
  'm.ttl': (file, path) => importVirtualGraph(path('out.nt'), [file, path('a.csv')]),
  'a.json': (file, path) => importVirtualGraph(path('out.nt'), [path('json.sms'), file]),
  'a.ttl': (file, path) => pipe(['@read', file, '@write', path('out.nt')]),
  'a.nt': (file, path) => pipe(['@read', file, '@write', path('out.nt')]),
  'prefixes.ttl': (file) => readPrefixes(file),
};

test.each([
  ['w.yaml', 'steps:\n  a: { run: load, target: http://u:hunter2@h/db'],
  ['w.yaml', `steps:\n  a: { run: lode, note: ${'x'.repeat(200)}, target: "http://h/db?sig=hunter2" }\n`],
  ['w.yaml', 'steps:\n  a:\n    run: load\n    password: hunter2\n'],
  ['w.yaml', 'steps:\n  a:\n    password: "\\qhunter2"\n'],
  ['w.yaml', 'steps:\n  a:\n    password: *hunter2\n'],
  ['w.yaml', 'jdbc.password=hunter2\n'],
  ['m.sms', 'jdbc.password = hunter2\n'],
  ['m.sms', 'MAPPING <urn:m> FROM CSV {} TO { <https://hunter2@h/a> } WHERE {}'],
  ['m.ttl', '<urn:m> rr:logicalTable [] ; <urn:x> <http://u:hunter2@h/ a> .'],
  ['m.ttl', '<urn:m> rr:logicalTable [] ; <http://d2rq/#password> "hunter2" "x" .'],
  ['a.json', '{ "password": "hunter2" "id": 1 }'],
  ['a.json', '{ "id": 1 "password": "hunter2" }'],
  ['a.ttl', '<urn:s> <urn:p> <http://u:hunter2@h/ a> .'],
  ['a.nt', '<urn:s> <urn:p> <http://h/?api_key=hunter2 a> .'],
  ['prefixes.ttl', 'jdbc.password=hunter2\n'],
  ['prefixes.ttl', '@prefix a: <http://u:hunter2@h/ a> .'],
])('an error in %s does not quote the secret of %j', async (name, text) => {
  const path = scratch({
    [name]: text,
    'a.csv': 'id\n1\n',
    'json.sms': 'MAPPING <urn:m> FROM JSON { "id": "?id" } TO { <urn:s> <urn:p> ?id } WHERE {}',
  });
  const error = await readers[name](path(name), path).then(
    () => expect.unreachable(),
    (thrown) => thrown,
  );
  expect(describeError(error)).toContain(name);
  expect(inspect([error.message, error.place, error.hint, error.stack])).not.toContain('hunter2');
});

test("a listing hides the secret in a virtual graph's input", async () => {
  const path = scratch({ 'm.sms': 'MAPPING <urn:m> FROM CSV {} TO { <urn:s> <urn:p> ?id } WHERE {}' });
  await addVirtualGraph([path('m.sms'), 's3a://key:hunter2@bucket/a.csv']);
  expect((await listVirtualGraphs())[0].inputs).toEqual(['s3a://key:***@bucket/a.csv']);
});

test('a line with no secret is still quoted', async () => {
  const line = `    password: \${PASSWORD}`;
  const path = scratch({ 'w.yaml': `steps:\n  a:\n    run: load\n${line}\n` });
  await expect(checkWorkflow(path('w.yaml'))).rejects.toMatchObject({ place: { excerpt: line } });
});

test.each([
  'http://h/?key=S&a=1',
  'http://h/?a=1&X-Amz-Signature=S',
  'https://S@h/',
  'https://S:@h/',
  'http://h/?pasword=S',
])('the secret of %s is hidden, and the names of its skolem IRIs stay', (url) => {
  expect(redactSecrets(url)).toBe(url.replace(/S(?![a-z])/, '***'));
  expect(withoutPasswords(url)).toBe(url);
});
