import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { importVirtualGraph, pipe, previewVirtualGraph } from '../../src/index.js';
import { scratch } from '../support/scratch.js';

const files = {
  'm.sms': `MAPPING <urn:m> FROM CSV {} TO { ?s <http://e/n> ?value }
    WHERE { BIND(template("http://e/{id}") AS ?s) BIND(xsd:integer(?n) AS ?value) }`,
  'clean.csv': 'id,n\n1,1\n',
  'first.csv': 'id,n\n1,1\n2,first\n',
  'second.csv': 'id,n\n1,1\n2,second\n',
  'clean.nt': '<http://e/s> <http://e/p> "o" .\n',
  'bad.nt': '<http://e/s> <http://e/p> "o" .\nbad\n',
};

const options = (rejects: string) => ({ onError: 'skip', removeAll: true, rejects }) as const;
const run = (path, input: string, rejects: string) =>
  importVirtualGraph(path('out.nt'), [path('m.sms'), path(input)], options(path(rejects)));
const runPipe = (path, input: string, rejects: string) =>
  pipe(['@read', path(input), '@write', path('out.nt')], options(path(rejects)));

test.each([
  ['notes.txt', 'my notes\n'],
  ['orders.csv', 'mapping,file\na,b\n'],
  ['events.jsonl', '{"file":"a","value":"b","reason":"c","user":"d"}\n'],
])('%s is kept, and refused whether or not the data is clean', async (name, content) => {
  const path = scratch({ ...files, [name]: content });
  const refusal = { kind: 'usage', message: expect.stringContaining('holds something else') };
  await expect(run(path, 'first.csv', name)).rejects.toMatchObject(refusal);
  await expect(run(path, 'clean.csv', name)).rejects.toMatchObject(refusal);
  await expect(runPipe(path, 'bad.nt', name)).rejects.toMatchObject(refusal);
  expect(readFileSync(path(name), 'utf8')).toBe(content);
  expect(existsSync(path('out.nt'))).toBe(false);
});

test.each(['r.csv', 'r.jsonl'])('%s is replaced by a rerun, and removed by a clean one', async (name) => {
  const path = scratch({ ...files, [name]: '' });
  await run(path, 'first.csv', name);
  await run(path, 'second.csv', name);
  await previewVirtualGraph([path('m.sms'), path('first.csv')], options(path(name)));
  expect(readFileSync(path(name), 'utf8')).toContain('second');
  expect(readFileSync(path(name), 'utf8')).not.toContain('first');
  await run(path, 'clean.csv', name);
  expect(existsSync(path(name))).toBe(false);
  await runPipe(path, 'bad.nt', name);
  expect(readFileSync(path(name), 'utf8')).toContain('is not valid N-Triples');
  await runPipe(path, 'clean.nt', name);
  expect(existsSync(path(name))).toBe(false);
});

test('rejects go neither to the target nor over rejects that the job reads', async () => {
  const path = scratch({ ...files, 'r.csv': 'mapping,file,row,line,subject,column,value,reason\n' });
  symlinkSync(path(), path('link'));
  await expect(run(path, 'first.csv', 'link/out.nt')).rejects.toThrow('the target');
  await expect(runPipe(path, 'bad.nt', 'out.nt')).rejects.toThrow('the target');
  await expect(run(path, 'r.csv', 'r.csv')).rejects.toThrow('this job reads');
});
