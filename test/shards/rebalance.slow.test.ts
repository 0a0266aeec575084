import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { cancelJob, importVirtualGraph, jobStatus, rebalanceTarget, removeTarget, resumeJob } from '../../src/index.js';
import { fuseki } from '../services/fuseki.js';
import { oxigraph } from '../services/oxigraph.js';
import { rdf4j } from '../services/rdf4j.js';
import { available } from '../services/service.js';
import { readGraph, updateStore } from '../services/store.js';
import { virtuoso } from '../services/virtuoso.js';
import { isSwap, isUpload, updateText } from '../stores/fault-proxy.js';
import { newGraph } from '../stores/people.js';
import { runCli } from '../support/cli.js';
import { scratch } from '../support/scratch.js';
import { useShards } from './use-shards.js';

const isRemoval = (seen) => !isUpload(seen) && /DELETE[^;]*WHERE[^;]*staging:[^>]*:remove:/.test(updateText(seen));
const to = ({ home }, shards: string, more = {}) => rebalanceTarget('big', { home, shards: [...shards], ...more });

describe.runIf((await available(oxigraph)) && (await available(fuseki)))('a rebalance', () => {
  const sharded = useShards([oxigraph.start, fuseki.start, oxigraph.start, oxigraph.start]);

  it('moves a quarter from three stores to four, and loses nothing when it is killed', async () => {
    const big = await sharded('abc');
    const quads = await big.write({ rows: 3000 });
    await big.expectSettled(quads);
    const before = await Promise.all([...'abc'].map((name) => big.held(name)));
    const expectWhole = async () => expect([...new Set(await big.all())]).toEqual(quads);

    await big.kill(['target', 'rebalance', 'big', '--shards', 'a,b,c,d'], 'd', isSwap, 'answered');
    await expectWhole();
    await expect(big.write()).rejects.toMatchObject({ code: 'rebalancing' });
    await expect(to(big, 'ab')).rejects.toMatchObject({ code: 'rebalancing' });
    const { job: name } = (await big.table()).round;
    await big.kill(['job', 'resume', name], 'b', isRemoval);
    await expectWhole();
    expect([await big.held('b'), (await big.summary()).unfinished]).toEqual([before[1], 'rebalance']);
    const { triples } = await resumeJob(name, { home: big.home });

    await big.expectSettled(quads);
    const after = await Promise.all([...'abcd'].map((shard) => big.held(shard)));
    for (const [at, held] of before.entries()) expect(after[at].filter((quad) => !held.includes(quad))).toEqual([]);
    expect(triples).toBe(after[3].length);
    expect(triples / quads.length).toBeLessThanOrEqual(0.3);
    expect(Math.max(...after.map(({ length }) => length)) / (quads.length / 4)).toBeLessThanOrEqual(1.1);
    const { stdout } = await runCli(['target', 'list'], { env: { ...process.env, QUADRILLE_HOME: big.home } });
    expect(stdout).toMatch(
      /big +sharded +- +a: 1,\d+, b: 1,\d+, c: 1,\d+, d: 1,\d+ triples; largest \d\.\d% over the mean/,
    );
  });

  it('empties a store that leaves, after adds and replaces of several graphs', async () => {
    const big = await sharded('abc');
    const graphs = [big.graph, newGraph(), newGraph()];
    await big.write({ graphs });
    const added = await big.write({ version: 'v2', graphs });
    const kept = [...new Set([...(await big.all(graphs)), ...added])].filter(
      (quad) => !quad.includes(`<${graphs[1]}>`),
    );
    const quads = [...kept, ...(await big.write({ version: 'v3' }, { namedGraph: graphs[1], removeAll: true }))];
    await expect(removeTarget('b', { home: big.home })).rejects.toThrow('is a shard of "big"');
    await to(big, 'acd');
    await big.expectSettled(quads, graphs);
    await to(big, 'a');
    await big.expectSettled(quads, graphs);
    expect(await to(big, 'a')).toMatchObject({ triples: 0 });
    await removeTarget('b', { home: big.home });
  });

  it('sends values as they were written, and leaves no decimal behind', async () => {
    const big = await sharded('b');
    const values = ['"01"^^<X#integer>', '"1"^^<X#integer>', '"1.50"^^<X#decimal>', '"7"^^<X#decimal>'];
    const lines = values.map((o) => `<urn:s> <urn:p> ${o.replace('X', 'http://www.w3.org/2001/XMLSchema')} .`);
    const file = scratch({ 'values.nt': lines.join('\n') })('values.nt');
    await importVirtualGraph('big', [file], { home: big.home, namedGraph: big.graph });
    const sent = [];
    big.proxies.a.answered = (seen) => isUpload(seen) && sent.push(...String(gunzipSync(seen.body)).trim().split('\n'));
    await to(big, 'a');
    expect([sent.sort(), await big.held('b')]).toEqual([lines.sort(), []]);
  });

  it('moves the default graph', async () => {
    const big = await sharded('ab');
    await big.write({}, { namedGraph: undefined });
    await to(big, 'cd');
    const sizes = await Promise.all(
      [...'abcd'].map(async (name) => (await readGraph(big.stores[name])).split(' .\n').length - 1),
    );
    expect([sizes[0], sizes[1], sizes[2] + sizes[3]]).toEqual([0, 0, 120]);
  });

  it('deletes nothing until the copy is verified', async () => {
    const big = await sharded('ab');
    const quads = await big.write();
    const before = [await big.held('a'), await big.held('b')];
    big.proxies.c.answered = async (seen) => {
      if (/DROP SILENT GRAPH/.test(updateText(seen))) await updateStore(big.stores.c, `DROP GRAPH <${big.graph}>`);
    };
    await expect(to(big, 'abc')).rejects.toMatchObject({ code: 'shard-differs' });
    expect([await big.held('a'), await big.held('b')]).toEqual(before);
    const { name } = await big.lastJob();
    big.proxies.c.answered = () => undefined;
    await to(big, 'abc');
    await big.expectSettled(quads);
    expect((await jobStatus(name, { home: big.home })).state).toBe('superseded');
  });

  it('can be cancelled while it stages the copy', async () => {
    const big = await sharded('ab');
    const quads = await big.write();
    big.proxies.c.decide = (seen) => (isUpload(seen) ? 503 : undefined);
    await expect(to(big, 'abc')).rejects.toThrow('nothing is lost');
    expect(await cancelJob((await big.lastJob()).name, { home: big.home })).toMatch('No shard has changed.');
    await big.expectSettled(quads);
    expect((await big.summary()).location).toBe('a,b');
  });

  it('takes turns with a write', async () => {
    const big = await sharded('ab');
    const old = await big.write();
    let writing: Promise<string[]>;
    big.proxies.c.decide = async (seen) => {
      if (writing || !isUpload(seen)) return;
      await new Promise((waits) => {
        writing = big.write({ version: 'v2' }, { onEvent: ({ message }) => message?.startsWith('Waiting') && waits() });
      });
    };
    await to(big, 'abc');
    await big.expectSettled([...new Set([...old, ...(await writing)])]);
  });

  it('refuses triples that it did not write, unless it is told to rebuild, which needs no lost store', async () => {
    const big = await sharded('abc');
    const quads = await big.write();
    await updateStore(big.stores.a, `INSERT DATA { GRAPH <${big.graph}> { <urn:s> <urn:p> <urn:o> } }`);
    await expect(to(big, 'abcd')).rejects.toMatchObject({ code: 'shard-differs' });
    expect([(await big.all()).length, await big.held('d')]).toEqual([quads.length + 1, []]);
    big.proxies.c.decide = () => 'drop';
    await updateStore(big.stores.c, `DROP GRAPH <${big.graph}>`);
    expect(await to(big, 'abd', { rebuild: true })).toMatchObject({ triples: quads.length });
    await big.expectSettled(quads);
  });

  it('changes nothing when a snapshot is gone', async () => {
    const big = await sharded('ab');
    const quads = await big.write();
    const snapshots = join(big.home, 'shards', 'big', 'snapshots');
    rmSync(join(snapshots, readdirSync(snapshots)[0]), { recursive: true });
    await expect(to(big, 'abc', { rebuild: true })).rejects.toMatchObject({ code: 'no-snapshot' });
    expect(await big.all()).toEqual(quads);
    await big.expectSettled(await big.write({}, { removeAll: true }));
  });
});

describe.runIf((await available(rdf4j)) && (await available(virtuoso)))('shards on RDF4J and Virtuoso', () => {
  const sharded = useShards([rdf4j.start, virtuoso.start]);

  it('gain and lose triples', async () => {
    const big = await sharded('a');
    await big.write();
    await to(big, 'ab');
    const quads = await big.write({ version: 'v2' }, { removeAll: true });
    await big.expectSettled(quads);
    await to(big, 'a');
    await big.expectSettled(quads);
  });
});
