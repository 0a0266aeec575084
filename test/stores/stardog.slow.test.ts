import { describe, expect, it, onTestFinished } from 'vitest';
import { addDataSource, addTarget, addVirtualGraph, importVirtualGraph } from '../../src/index.js';
import { runCli } from '../support/cli.js';
import { expectSameGraph } from '../support/graphs.js';
import { scratch } from '../support/scratch.js';
import { faultProxy } from './fault-proxy.js';
import { contents, importPeople, leftovers, newGraph, people } from './people.js';
import { stardogStandIn } from './stardog-stand-in.js';
import { storeSuite } from './store-suite.js';
import { useStore } from './use-store.js';

describe('a stand-in for Stardog', () => {
  const store = useStore(stardogStandIn);

  it("takes stardog-admin's command line", async () => {
    const graph = newGraph();
    const { files, quads } = people({}, graph);
    const args = [
      '--server',
      store().origin,
      'virtual-import',
      '-u',
      'admin',
      '-P',
      '--run-as',
      'ann',
      '-g',
      graph,
      'kg',
      ...files,
    ];
    expect(await runCli(args, { input: 'admin\n' })).toMatchObject({ status: 0 });
    expectSameGraph(await contents(store(), graph), quads);
    expect(new Set(store().runAs)).toEqual(new Set(['ann']));
  });

  it('imports a registered virtual graph, with a token', async () => {
    const namedGraph = newGraph();
    const { files, quads } = people({}, namedGraph);
    await addVirtualGraph(files, { name: 'people' });
    await importVirtualGraph('kg', 'virtual://people', { server: store().origin, token: 'jwt', namedGraph });
    expectSameGraph(await contents(store(), namedGraph), quads);
  });

  it("gives a mapping the database's own prefixes", async () => {
    const namedGraph = newGraph();
    const graph = {
      mapping: { text: 'MAPPING FROM CSV TO { :a wgs:lat ?lat } WHERE {}' },
      inputs: [scratch({ 'a.csv': 'lat\n47\n' })('a.csv')],
    };
    await importVirtualGraph(store().url, graph, { ...store().connection, namedGraph });
    expect(await contents(store(), namedGraph)).toMatch('<http://www.w3.org/2003/01/geo/wgs84_pos#lat> "47"');
  });

  it('names a database that does not exist', async () => {
    const options = { ...store().connection, server: store().origin };
    await expect(importVirtualGraph('other', people().files, options)).rejects.toThrow(
      /Database 'other' does not exist/,
    );
  });

  it.each(['add', 'commit'])('adds each blank node once when the reply to %s is lost', async (action) => {
    const proxy = await faultProxy(store());
    let faults = 1;
    proxy.decide = ({ url }) => (url.includes(`/${action}`) && faults-- > 0 ? 'lose' : undefined);
    const namedGraph = newGraph();
    const quads = await importPeople(proxy.store, { blank: true }, { namedGraph }).finally(proxy.close);
    expect(faults).toBeLessThan(1);
    expectSameGraph(await contents(store(), namedGraph), quads);
    expect([store().transactions.size, await leftovers(store())]).toEqual([0, []]);
  });

  it.each([
    ['a lost transaction', { status: 404, text: '{"message":"Introuvable","code":"0D0TU2"}' }],
    ['a write conflict', { status: 409, text: '{"message":"Conflit","code":"QEWCE2"}' }],
    ['a write conflict, in a header', { status: 500, headers: { 'SD-Error-Code': 'QEWCE2' }, text: 'Conflit' }],
  ])('begins again on the code of %s', async (_, reply) => {
    const proxy = await faultProxy(store());
    let commits = 0;
    proxy.decide = ({ url }) => (url.includes('/commit') && commits++ === 0 ? reply : undefined);
    const namedGraph = newGraph();
    const quads = await importPeople(proxy.store, { blank: true }, { namedGraph }).finally(proxy.close);
    expectSameGraph(await contents(store(), namedGraph), quads);
    expect([commits, store().transactions.size]).toEqual([2, 0]);
  });

  it('gives a staged swap the time of --timeout', async () => {
    const proxy = await faultProxy(store());
    onTestFinished(proxy.close);
    await addTarget('slow', proxy.store.url, { ...store().connection, timeoutSeconds: 900 });
    await addTarget('slow-pack', undefined, { shards: ['slow'] });
    const limits = [];
    proxy.decide = ({ body }) => {
      const form = new URLSearchParams(String(body));
      if (/^INSERT \{.*staging/.test(form.get('query'))) limits.push(form.get('timeout'));
    };
    await importVirtualGraph('slow-pack', people().source, { namedGraph: newGraph() });
    expect(limits).toEqual(['900000']);
  });

  it('logs in from the password file', async () => {
    const namedGraph = newGraph();
    const { files, quads } = people({}, namedGraph);
    const HOME = scratch({ '.sdpass': `127.0.0.1:${new URL(store().origin).port}:kg:admin:admin\n` })('.');
    const args = ['--server', store().origin, 'virtual', 'import', '-g', namedGraph, 'kg', ...files];
    expect(await runCli(args, { env: { ...process.env, HOME } })).toMatchObject({ status: 0 });
    expectSameGraph(await contents(store(), namedGraph), quads);
  });

  it('writes to a database whose transactions are serializable', async () => {
    const locking = await stardogStandIn.start({ serializable: true });
    onTestFinished(locking.stop);
    const namedGraph = newGraph();
    expectSameGraph(
      await importPeople(locking, {}, { namedGraph, timeoutSeconds: 20, retries: 0 }),
      await contents(locking, namedGraph),
    );
    expect(await leftovers(locking)).toEqual([]);
  });

  it('stages a shard, by the Graph Store Protocol', async () => {
    await addTarget('dog', store().url, store().connection);
    await addTarget('pack', undefined, { shards: ['dog'] });
    const namedGraph = newGraph();
    for (const version of ['v1', 'v2']) {
      const { source, quads } = people({ version }, namedGraph);
      await importVirtualGraph('pack', source, { namedGraph, removeAll: true });
      expectSameGraph(await contents(store(), namedGraph), quads);
    }
  });

  storeSuite(store, { kind: 'stardog' });
});

describe("stardog-admin's data-source commands", () => {
  it('prints the options, with secrets hidden', async () => {
    await addDataSource(
      { 'jdbc.url': 'jdbc:postgresql://127.0.0.1:1/crm', 'jdbc.password': 'planted' },
      { name: 'crm' },
    );
    expect(await runCli(['data-source', 'options', 'crm'])).toMatchObject({
      status: 0,
      stdout: 'jdbc.url=jdbc:postgresql://127.0.0.1:1/crm\njdbc.password=***\n',
    });
  });

  it.concurrent.each(['refresh-counts', 'refresh-metadata', 'share', 'query'])('refuses %s by name', async (name) => {
    expect((await runCli(['data-source', name, 'crm'])).stderr).toContain(`data-source ${name} is not supported`);
  });
});
