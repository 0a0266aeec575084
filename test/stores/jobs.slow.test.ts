import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { cancelJob, jobStatus, listJobs, pruneJobs, resumeJob } from '../../src/index.js';
import { oxigraph } from '../services/oxigraph.js';
import { available } from '../services/service.js';
import { updateStore } from '../services/store.js';
import { runCli, spawnCli } from '../support/cli.js';
import { expectSameGraph } from '../support/graphs.js';
import { scratch } from '../support/scratch.js';
import { isStreamedUpdate, isSwap, isUpload } from './fault-proxy.js';
import { contents, importPeople, leftovers, newGraph, people } from './people.js';
import { filledGraph, useProxy, useStore } from './use-store.js';

describe.runIf(await available(oxigraph))('jobs that write to a store', () => {
  const store = useStore(oxigraph);
  const proxy = useProxy(store);

  /** Holds the first request that matches. `release` lets it go on, or gives it a fault. */
  function hold(matches) {
    const gate = { release: (_fault?) => {} };
    const reached = new Promise((arrived) => {
      proxy().decide = (seen) => {
        if (!matches(seen)) return undefined;
        proxy().decide = () => undefined;
        arrived(gate);
        return new Promise((go) => (gate.release = go));
      };
    });
    return reached as Promise<typeof gate>;
  }

  /** A replace that has staged all its triples, and failed at its swap. */
  async function abandonedJob(more = {}) {
    const graph = await filledGraph(store());
    proxy().decide = (seen) => (isSwap(seen) ? 503 : undefined);
    await expect(
      importPeople(proxy().store, { version: 'v2' }, { ...graph.options, batchBytes: 4000, retries: 0, ...more }),
    ).rejects.toThrow('busy');
    proxy().decide = () => undefined;
    const [job] = await listJobs({ home: more.home });
    expect([job.state, job.resumable, existsSync(job.spool)]).toEqual(['failed', true, true]);
    expect(await leftovers(store())).toHaveLength(2);
    return { ...graph, job };
  }

  const expectGone = async ({ name, spool }, state: string) => {
    expect([(await jobStatus(name)).state, existsSync(spool), await leftovers(store())]).toEqual([state, false, []]);
  };

  it('keeps no password in the journal', async () => {
    const { job } = await abandonedJob({ username: 'ann', password: 'planted-secret' });
    const journal = readFileSync(join(process.env.QUADRILLE_HOME, 'jobs', job.name, 'journal.json'), 'utf8');
    expect(journal).toMatch(proxy().store.url);
    expect(journal).not.toMatch(new RegExp(`planted|${btoa('ann:planted-secret').slice(0, 12)}`));
    await cancelJob(job.name);
  });

  it('judges a resume by what the graph holds then, and lets the next one shrink it', async () => {
    const { job, options, old } = await abandonedJob();
    const grown = Array.from({ length: 20 }, (_, at) => `<urn:s> <urn:p> <urn:o${at}>`);
    await updateStore(store(), `INSERT DATA { GRAPH <${options.namedGraph}> { ${grown.join(' . ')} } }`);
    await expect(resumeJob(job.name)).rejects.toMatchObject({
      code: 'shrink',
      message: expect.stringContaining('from 26 triples to 6'),
    });
    const added = grown.map((triple) => `${triple} <${options.namedGraph}> .\n`).join('');
    expectSameGraph(await contents(store(), options.namedGraph), old + added);
    expect((await runCli(['job', 'resume', job.name, '--allow-shrink'])).stderr).toContain(
      'Replaced 26 old triples, and cannot know how many of them that removed: at least 20.',
    );
    expectSameGraph(await contents(store(), options.namedGraph), people({ version: 'v2' }, options.namedGraph).quads);
    await expectGone(job, 'done');
  });

  it('refuses a staged replace before it uploads, and leaves nothing behind', async () => {
    const { options, isOld } = await filledGraph(store());
    const uploads = [];
    proxy().decide = (seen) => void (isUpload(seen) && uploads.push(seen.url));
    await expect(importPeople(proxy().store, { rows: 1 }, { ...options, batchBytes: 4000 })).rejects.toMatchObject({
      code: 'shrink',
    });
    expect(uploads).toEqual([]);
    await expectGone((await listJobs())[0], 'failed');
    await isOld();
  });

  it('cancels a job that has failed', async () => {
    const { job, isOld } = await abandonedJob();
    expect(await pruneJobs()).not.toContain(job.name);
    expect(await cancelJob(job.name)).toBe('The job was cancelled. The target is unchanged.');
    await expectGone(job, 'cancelled');
    await isOld();
    await expect(resumeJob(job.name)).rejects.toThrow('it was cancelled');
  });

  it('ends a job once a later one on its graph has succeeded, and no sooner', async () => {
    const { job, options } = await abandonedJob();
    await filledGraph(proxy().store);
    expect((await jobStatus(job.name)).resumable).toBe(true);
    const later = await importPeople(proxy().store, { version: 'v3' }, options);
    await expectGone(job, 'superseded');
    await expect(resumeJob(job.name)).rejects.toMatchObject({ code: 'superseded' });
    expectSameGraph(await contents(store(), options.namedGraph), later);
  });

  it('refuses to resume a job that one from another machine has superseded', async () => {
    const { job, options } = await abandonedJob();
    const later = await importPeople(store(), { version: 'v3' }, { ...options, home: scratch()() });
    expect(await leftovers(store())).toEqual([]);
    await expect(resumeJob(job.name)).rejects.toMatchObject({ code: 'superseded' });
    await expectGone(job, 'failed');
    expectSameGraph(await contents(store(), options.namedGraph), later);
  });

  it('resumes a job whose staging graph has been lost', async () => {
    const { job, options } = await abandonedJob();
    const staging = (await leftovers(store())).find((graph) => graph.includes('staging'));
    await fetch(`${store().graphStore}?graph=${staging}`, { method: 'DELETE' });
    await resumeJob(job.name);
    expectSameGraph(await contents(store(), options.namedGraph), people({ version: 'v2' }, options.namedGraph).quads);
    await expectGone(job, 'done');
  });

  it('replaces on resume what another tool has put in the graph since', async () => {
    const options = { namedGraph: newGraph(), removeAll: true, retries: 0 };
    proxy().decide = (seen) => (isUpload(seen) ? 503 : undefined);
    await expect(importPeople(proxy().store, {}, options)).rejects.toThrow('busy');
    proxy().decide = () => undefined;
    await updateStore(store(), `INSERT DATA { GRAPH <${options.namedGraph}> { <urn:a> <urn:b> <urn:c> } }`);
    await resumeJob((await listJobs())[0].name);
    expectSameGraph(await contents(store(), options.namedGraph), people({}, options.namedGraph).quads);
  });

  it('gives a job up after seven days', async () => {
    const { job, isOld } = await abandonedJob();
    const file = join(process.env.QUADRILLE_HOME, 'jobs', job.name, 'journal.json');
    for (const [days, resumable] of [
      [6.9, true],
      [7.1, false],
    ]) {
      const ended = new Date(Date.now() - days * 86_400_000).toISOString();
      writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ended }));
      await filledGraph(store());
      expect((await jobStatus(job.name)).resumable).toBe(resumable);
    }
    await expectGone(job, 'expired');
    await isOld();
  });

  it('has a second live job on a graph wait for the first', async () => {
    const { options } = await filledGraph(store());
    const held = hold(isStreamedUpdate);
    const first = importPeople(proxy().store, { version: 'v2' }, options);
    const gate = await held;
    const onEvent = ({ message }) => message?.startsWith('Waiting for another job') && gate.release();
    const [, second] = await Promise.all([
      first,
      importPeople(proxy().store, { version: 'v3' }, { ...options, onEvent }),
    ]);
    expectSameGraph(await contents(store(), options.namedGraph), second);
  });

  it.each([true, false])(
    'stops a live job that one from another machine has overtaken (replace: %s)',
    async (removeAll) => {
      const { options } = await filledGraph(store());
      const held = hold(isUpload);
      const first = importPeople(proxy().store, { version: 'v2' }, { ...options, removeAll, batchBytes: 4000 });
      const gate = await held;
      const second = await importPeople(store(), { version: 'v3' }, { ...options, home: scratch()() });
      gate.release();
      await expect(first).rejects.toMatchObject({ code: 'superseded' });
      expectSameGraph(await contents(store(), options.namedGraph), second);
      expect(await leftovers(store())).toEqual([]);
    },
  );

  it('has a job from another machine wait for a commit that is under way', async () => {
    const { options } = await filledGraph(store());
    const held = hold(isUpload);
    // Its one request has no guard, and its size buys it about two seconds.
    const first = importPeople(proxy().store, { rows: 10_000, version: 'v2' }, { namedGraph: options.namedGraph });
    const gate = await held;
    const phases = [];
    const second = importPeople(
      store(),
      { version: 'v3' },
      { ...options, home: scratch()(), onEvent: ({ phase }) => phases.push(phase) },
    );
    await sleep(500);
    expect(phases).not.toContain('sending');
    gate.release('drop');
    await expect(first).rejects.toMatchObject({ code: 'superseded' });
    const expected = await second;
    expectSameGraph(await contents(store(), options.namedGraph), expected);
  });

  it.each([
    ['Ctrl-C', (child) => child.kill('SIGINT')],
    [
      'job cancel',
      async () => expect((await runCli(['job', 'cancel', (await listJobs())[0].name])).stderr).toMatch('unchanged'),
    ],
  ])('cancels cleanly on %s', async (_, cancel) => {
    const { options, isOld } = await filledGraph(store());
    let uploads = 0;
    const held = hold((seen) => isUpload(seen) && ++uploads === 2);
    const flags = ['-g', options.namedGraph, '--remove-all', '--batch-size', '4KB'];
    const child = spawnCli(['virtual', 'import', proxy().store.url, ...flags, ...people({ rows: 100 }).files]);
    const ended = Promise.all([text(child.stderr), once(child, 'close')]);
    await held;
    const [job] = await listJobs();
    expect(job.state).toBe('running');
    await expect(resumeJob(job.name)).rejects.toThrow('still running');
    await cancel(child);
    expect(await ended).toEqual(['error: The job was cancelled. The target is unchanged.\n', [1, null]]);
    await expectGone(job, 'cancelled');
    await isOld();
  });
});
