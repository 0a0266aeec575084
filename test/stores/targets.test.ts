import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { addTarget, importVirtualGraph, listTargets, removeTarget, testTarget } from '../../src/index.js';
import { resolveTarget } from '../../src/writeback/resolve-target.js';
import { refuseBadGraphs } from '../../src/writeback/store/refusals.js';
import { runCli } from '../support/cli.js';
import { people } from './people.js';

/** Never reached: with a kind and no check, nothing is asked. */
const origin = 'http://127.0.0.1:1';

describe('the DB argument', () => {
  it.each([
    ['-', { kind: 'stdout' }],
    ['out/Graph.NQ.gz', { kind: 'file', path: join(process.cwd(), 'out/Graph.NQ.gz') }],
    ['local', { kind: 'embedded', name: 'local' }],
  ])('takes %s', async (db, target) => expect(await resolveTarget(db)).toMatchObject(target));

  it.each([
    ['fuseki', '/ds/sparql', '/ds', '/ds'],
    ['fuseki', '/data/', '/data', '/data'],
    ['oxigraph', '/query', '', '/store'],
    ['graphdb', '/repositories/kg/statements', '/repositories/kg', '/repositories/kg/rdf-graphs/service'],
    ['virtuoso', '/sparql-auth', '', '/sparql-graph-crud'],
  ])('finds the %s dataset of %s', async (kind, path, dataset, graphStore) => {
    expect(await resolveTarget(origin + path, { kind })).toMatchObject({
      url: origin + dataset,
      endpoints: { graphStore: origin + graphStore },
    });
  });

  it.each(['map.sms', 'crm.properties', 'virtual://people', 'out/graph.txt'])('calls %s a usage error', (db) =>
    expect(resolveTarget(db)).rejects.toMatchObject({ kind: 'usage' }),
  );

  it.each([
    ['out.rdf', '.ttl'],
    ['lcoal', 'Did you mean "local"?'],
    ['localhost:3030/ds', 'with http://'],
  ])('tells what %s should have been', (db, hint) =>
    expect(resolveTarget(db)).rejects.toMatchObject({ hint: expect.stringContaining(hint) }),
  );

  it('refuses an unknown name', () => expect(resolveTarget('kg')).rejects.toMatchObject({ code: 'unknown-target' }));
});

describe('registered targets', () => {
  it('keeps a login private, and lets a caller replace it whole', async () => {
    vi.stubEnv('STORE_PASSWORD', 'from-env');
    await addTarget('a', `${origin.replace('//', '//ann:planted@')}/ds`, { kind: 'fuseki', check: false });
    await addTarget('b', origin, { kind: 'generic', check: false, username: 'bob', password: `$\{STORE_PASSWORD}` });
    const file = join(process.env.QUADRILLE_HOME, 'catalog', 'targets.json');
    expect([statSync(file).mode & 0o077, readFileSync(file, 'utf8').includes('from-env')]).toEqual([0, false]);
    expect((await listTargets())[1]).toEqual({ name: 'a', kind: 'fuseki', location: `${origin}/ds`, login: 'ann' });
    expect((await resolveTarget('a')).login.password).toBe('planted');
    expect((await resolveTarget('b')).login.password).toBe('from-env');
    expect((await resolveTarget('a', { token: 't' })).login).toEqual({ kind: 'token', token: 't' });
    await expect(resolveTarget('a', { username: 'eve' })).rejects.toThrow('both a user and a password');
    await expect(addTarget('a')).rejects.toMatchObject({ code: 'name-taken' });
  });

  it('deletes an embedded store that holds data only when forced', async () => {
    const { location } = await addTarget('scratch');
    await importVirtualGraph('scratch', people().files);
    expect(await testTarget('scratch')).toMatch('6 triples');
    await expect(removeTarget('scratch')).rejects.toMatchObject({ code: 'in-use' });
    await expect(
      addTarget('scratch', origin, { kind: 'generic', check: false, overwrite: true }),
    ).rejects.toMatchObject({ code: 'in-use' });
    await removeTarget('scratch', { force: true });
    expect(existsSync(location)).toBe(false);
  });

  it.each(['local', 'graph.ttl', '../up'])('refuses the name %s', (name) =>
    expect(addTarget(name)).rejects.toMatchObject({ kind: 'usage' }),
  );
});

it.each([
  ['<urn:quadrille:bookkeeping>', 'reserved-graph'],
  ['<tag:stardog:api:context:all>', 'reserved-graph'],
  ['<urn:x-arq:UnionGraph>', 'reserved-graph'],
  ['<urn:a> ; DROP ALL ; <urn:b>', 'reserved-graph'],
  ['_:b', 'needs-skolemize'],
])('writes no graph named %s to a store', (graph, code) => {
  expect(() => refuseBadGraphs(['', '<urn:fine>', graph])).toThrow(expect.objectContaining({ code }));
});

it('refuses Kerberos by name', async () => {
  const { status, stderr } = await runCli(['--krb5', 'virtual', 'import', 'local', ...people().files]);
  expect([status, stderr]).toEqual([2, expect.stringMatching('--krb5 is not supported')]);
});
