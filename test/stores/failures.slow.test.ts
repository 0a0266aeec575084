import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { addTarget, describeError, importVirtualGraph, listJobs, resumeJob, testTarget } from '../../src/index.js';
import { fuseki } from '../services/fuseki.js';
import { run } from '../services/install.js';
import { oxigraph } from '../services/oxigraph.js';
import { rdf4j } from '../services/rdf4j.js';
import { available } from '../services/service.js';
import { readGraph, selectFrom } from '../services/store.js';
import { virtuoso } from '../services/virtuoso.js';
import { expectSameGraph } from '../support/graphs.js';
import { scratch } from '../support/scratch.js';
import { isStreamedUpdate, isSwap, isUpload, updateText } from './fault-proxy.js';
import { contents, importPeople, leftovers, newGraph, people } from './people.js';
import { canMakeDisks, withSmallDisk } from './small-disk.js';
import { filledGraph, useProxy, useStore } from './use-store.js';

const failure = (work: Promise<unknown>) => work.then(() => 'no error', describeError);
const lastJob = async (before = 0) => (await listJobs())[before];

/** Rows that do not compress. */
function noise(rows: number) {
  const { files } = people();
  const row = (id: number) => `${id},${randomBytes(500).toString('hex')},1,\n`;
  writeFileSync(files[1], `id,name,home,graph\n${Array.from({ length: rows }, (_, id) => row(id)).join('')}`);
  return files;
}

describe.runIf(await available(oxigraph))('on Oxigraph', () => {
  const store = useStore(oxigraph);
  const proxy = useProxy(store);

  it.runIf(canMakeDisks)('says that our own disk is full', async () => {
    const { options, isOld } = await filledGraph(store());
    const folder = scratch()();
    const args = ['virtual', 'import', store().url, '-g', options.namedGraph, '--remove-all', '--work-dir', folder];
    const [command, ...rest] = [
      ...withSmallDisk(folder, '1m'),
      process.execPath,
      '--import',
      'tsx',
      'cli/main.ts',
      ...args,
      ...noise(5000),
    ];
    await expect(run(command, rest)).rejects.toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/The disk is full.*--work-dir/),
    });
    await isOld();
  });

  it.runIf(canMakeDisks).each([
    ['staging', 30e6, 'is unchanged'],
    ['a commit', undefined, 'holds the old graph or the new one, whole'],
  ])("says that the store's disk is full in %s", async (_, batchBytes, outcome) => {
    const location = scratch()();
    const small = await oxigraph.start({ location, under: withSmallDisk(location, '8m') });
    try {
      const { options, isOld } = await filledGraph(small);
      expect(await failure(importVirtualGraph(small.url, noise(12_000), { ...options, batchBytes }))).toMatch(
        new RegExp(
          `has run out of disk space.* The target ${outcome}.\nhint: Free some space on its disk. To finish the job`,
        ),
      );
      await isOld();
    } finally {
      await small.stop();
    }
  });

  it('says that the store went away, and resumes once it is back, without the source', async () => {
    const location = scratch()();
    let own = await oxigraph.start({ location });
    const port = Number(new URL(own.url).port);
    try {
      const { options, isOld } = await filledGraph(own);
      const { files, quads } = people({ rows: 50, version: 'v2', blank: true }, options.namedGraph);
      const stopping = [];
      const onEvent = ({ phase }) => phase === 'sending' && stopping.push(own.stop());
      expect(await failure(importVirtualGraph(own.url, files, { ...options, onEvent, retries: 1 }))).toMatch(
        /The store at \S+ (cannot be reached|stopped answering) .* The target is unchanged.\nhint: .* quadrille job resume Quadrille/,
      );
      await Promise.all(stopping);
      own = await oxigraph.start({ location, port });
      await isOld();
      rmSync(files[1]);
      expect(await resumeJob((await lastJob()).name)).toMatchObject({ rows: 50, triples: 175 });
      expectSameGraph(await contents(own, options.namedGraph), quads);
      expect(await leftovers(own)).toEqual([]);
    } finally {
      await own.stop();
    }
  });

  it('does not take a success status for proof', async () => {
    const { options, isOld } = await filledGraph(store());
    let uploads = 0;
    proxy().decide = (seen) => (isUpload(seen) && ++uploads === 2 ? 'swallow' : undefined);
    const replace = () => failure(importPeople(proxy().store, { rows: 100 }, { ...options, batchBytes: 4000 }));
    expect(await replace()).toMatch(
      /reported success, but counts \d+ triples .* where 200 were sent. The target is unchanged/,
    );
    proxy().decide = (seen) => (isSwap(seen) ? 'swallow' : undefined);
    expect(await replace()).toMatch(/reported success, but does not show the change. The target is unchanged/);
    proxy().decide = (seen) => (isStreamedUpdate(seen) ? 'swallow' : undefined);
    expect(await failure(importPeople(proxy().store, { rows: 100 }, options))).toMatch('does not show the change');
    await isOld();
    expect(await leftovers(store())).toEqual([]);
  });

  it('keeps the new graph when a swap is repeated after its staging graph is gone', async () => {
    for (const graphs of [undefined, [newGraph(), newGraph()]]) {
      const options = { namedGraph: newGraph(), removeAll: true, batchBytes: 4000 };
      await importPeople(store(), { graphs }, options);
      const swaps = [];
      proxy().decide = (seen) => void (isSwap(seen) && swaps.push(updateText(seen)));
      const fresh = await importPeople(proxy().store, { version: 'v2', graphs }, options);
      expect(swaps).toHaveLength(1);
      expect(
        (await fetch(store().update, { method: 'POST', body: new URLSearchParams({ update: swaps[0] }) })).ok,
      ).toBe(true);
      expectSameGraph(await contents(store(), ...(graphs ?? [options.namedGraph])), fresh);
    }
  });

  it('falls back to smaller requests behind a proxy that limits their size', async () => {
    proxy().decide = (seen) =>
      isUpload(seen) && (!seen.headers['content-length'] || seen.body.length > 3000) ? 413 : undefined;
    const namedGraph = newGraph();
    expectSameGraph(
      await importPeople(proxy().store, { rows: 1500 }, { namedGraph }),
      await contents(store(), namedGraph),
    );
    expect(await failure(importPeople(proxy().store, { rows: 100, blank: true }, { namedGraph }))).toMatch(
      /in one request.*\n.*--skolemize/,
    );
  });

  it('shows a bulk load whole or not at all, and resumes a staged upload where it stopped', async () => {
    const namedGraph = newGraph();
    const size = async () =>
      (await selectFrom(store(), `SELECT (COUNT(*) AS ?n) { GRAPH <${namedGraph}> { ?s ?p ?o } }`))[0].n;
    const uploads = [];
    proxy().decide = (seen) => (isUpload(seen) && uploads.push(seen.url) === 1 ? 'cut' : undefined);
    const sizes = new Set([await size()]);
    const loading = importPeople(proxy().store, { rows: 65_000 }, { namedGraph });
    while (!(await Promise.race([loading, sleep(20)]))) sizes.add(await size());
    expect(uploads).toEqual(['/store?no_transaction', '/store?no_transaction']);
    expect(sizes.add(await size())).toEqual(new Set(['0', '130000']));

    let sent = 0;
    proxy().decide = (seen) => (isUpload(seen) && ++sent === 2 ? 'drop' : undefined);
    await failure(
      importPeople(proxy().store, { rows: 65_000 }, { namedGraph: newGraph(), batchBytes: 30e6, retries: 0 }),
    );
    proxy().decide = (seen) => {
      if (isUpload(seen)) sent++;
      return isSwap(seen) ? 401 : undefined;
    };
    expect(await failure(resumeJob((await lastJob()).name))).toMatch('asks for a login');
    expect(sent).toBe(3);
  });

  it('refuses to replace a default graph that is the union of all graphs, and adds to it', async () => {
    const union = await oxigraph.start({ flags: ['--union-default-graph'] });
    try {
      const { isOld } = await filledGraph(union);
      expect(await failure(importPeople(union, {}, { removeAll: true }))).toMatch(/union of all its graphs.*\n.*-g/);
      expectSameGraph(await importPeople(union, { version: 'v2' }), await readGraph(union));
      await isOld();
    } finally {
      await union.stop();
    }
  });
});

describe.runIf(await available(fuseki)).each(['basic', 'digest'])('Fuseki with %s logins', (auth) => {
  const store = useStore(fuseki, { auth, memory: true });
  const proxy = useProxy(store);

  it('refuses a wrong login before the source is read, and takes the right one', async () => {
    const schemes = new Set();
    proxy().decide = ({ headers }) => void schemes.add(headers.authorization?.split(' ')[0].toLowerCase());
    await addTarget(auth, proxy().store.url, store().connection);
    expect(await testTarget(auth)).toMatch(new RegExp(`fuseki store .* as loader, by ${auth}`, 'i'));
    const options = { namedGraph: newGraph(), removeAll: true };
    await importVirtualGraph(auth, people().files, options);
    await importVirtualGraph(auth, people({ rows: 2000, blank: true }).files, options);
    const jobs = await listJobs();
    expect(await failure(importVirtualGraph(auth, people().files, { ...options, password: 'wrong' }))).toMatch(
      /refused the login.*\n.*password/,
    );
    expect(await failure(importVirtualGraph(store().url, people().files, options))).toMatch(
      /asks for a login.*\n.*-u USER/,
    );
    expect(await listJobs()).toEqual(jobs);
    expect(schemes).toEqual(new Set([undefined, auth]));
    const { username, password } = store().connection;
    const query = `query=SELECT (COUNT(*) AS ?n) { GRAPH <${options.namedGraph}> { ?s ?p ?o } }`;
    const login = [`--${auth}`, '--user', `${username}:${password}`];
    expect(
      (await run('curl', [...login, '-H', 'Accept: text/csv', '--data-urlencode', query, store().query])).stdout,
    ).toMatch(/^7000\r$/m);
  });
});

describe.runIf(await available(rdf4j))('on RDF4J', () => {
  const store = useStore(rdf4j);
  const proxy = useProxy(store);

  it.each([
    ['ADD', 'lose'],
    ['ADD', 'cut'],
    ['COMMIT', 'lose'],
    ['COMMIT', 'drop'],
  ])('adds each blank node once when %s meets the fault "%s"', async (action, fault) => {
    const { options, old } = await filledGraph(store());
    let faults = 1;
    proxy().decide = ({ url }) => (url.endsWith(action) && faults-- > 0 ? fault : undefined);
    const added = await importPeople(proxy().store, { version: 'v2', blank: true }, { namedGraph: options.namedGraph });
    expect(faults).toBeLessThan(1);
    expectSameGraph(await contents(store(), options.namedGraph), old + added);
  });

  it('leaves the graph as it was when the store goes away in a transaction, which then blocks nobody', async () => {
    const { options, isOld } = await filledGraph(store());
    let adds = 0;
    proxy().decide = ({ url }) => (url.endsWith('ADD') && ++adds > 1 ? 'drop' : undefined);
    const broken = importPeople(
      proxy().store,
      { rows: 100, version: 'v2' },
      { ...options, batchBytes: 4000, retries: 1 },
    );
    expect(await failure(broken)).toMatch(/stopped answering.* The target is unchanged/);
    await isOld();
    await filledGraph(store());
    proxy().decide = () => undefined;
    await resumeJob((await lastJob(1)).name);
    expectSameGraph(
      await contents(store(), options.namedGraph),
      people({ rows: 100, version: 'v2' }, options.namedGraph).quads,
    );
  });
});

describe.runIf(await available(virtuoso))('on Virtuoso', () => {
  const store = useStore(virtuoso);
  const proxy = useProxy(store);

  it('refuses a wrong login, and a write without one', async () => {
    const { options, isOld } = await filledGraph(store());
    expect(await failure(importPeople(store(), {}, { ...options, password: 'wrong' }))).toMatch('refused the login');
    expect(await failure(importVirtualGraph(store().url, people().files, options))).toMatch(
      /denied access.*\n.*Log in/,
    );
    await isOld();
  });

  it.each([
    ['a load into an empty graph', false, (seen) => isUpload(seen) && seen.body.includes('person/99>')],
    ['a swap', true, isSwap],
  ])('says that %s may be partial, and resumes it', async (_, filled, breaks) => {
    const options = filled ? (await filledGraph(store())).options : { namedGraph: newGraph() };
    proxy().decide = (seen) => (breaks(seen) ? 'drop' : undefined);
    const spec = { rows: 100, version: 'v2' };
    expect(await failure(importPeople(proxy().store, spec, { ...options, batchBytes: 4000, retries: 0 }))).toMatch(
      /the graph may be partial until the job is resumed.*\n.*job resume/,
    );
    proxy().decide = () => undefined;
    await resumeJob((await lastJob()).name, store().connection);
    expectSameGraph(await contents(store(), options.namedGraph), people(spec, options.namedGraph).quads);
    expect(await leftovers(store())).toEqual([]);
  });
});
