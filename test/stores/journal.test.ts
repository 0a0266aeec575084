import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { runJob } from '../../src/commands/run-job.js';
import { cancelJob, importVirtualGraph, jobStatus, listJobs, pruneJobs, resumeJob } from '../../src/index.js';
import { runCli } from '../support/cli.js';
import { scratch } from '../support/scratch.js';
import { people } from './people.js';

const title = { operation: 'Materialization', subject: 'Zürich/../1' };
const counts = { rows: 0, triples: 0, skipped: 0, runs: [] };

it('records runs, counts and times, and prunes them', async () => {
  const { job } = await importVirtualGraph(scratch()('out.nt'), people().files);
  const status = await jobStatus(job);
  expect(status).toMatchObject({ state: 'done', counts: { rows: 3, triples: 6 }, runs: [{ rows: 3, partitions: 1 }] });
  expect([status.started <= status.ended, existsSync(status.spool)]).toEqual([true, false]);
  expect((await runCli(['job', 'status', job])).stdout).toMatch(
    /state: +done\n.*triples: 6 from 3 rows\n.*RUN +PARTITIONS/s,
  );
  await expect(cancelJob(job)).rejects.toThrow('already ended');
  await expect(resumeJob(job)).rejects.toThrow('it is done');
  expect([await pruneJobs(), await listJobs()]).toEqual([[job], []]);
});

it('gives jobs that start together different names', async () => {
  const results = await Promise.all(Array.from({ length: 10 }, () => runJob(title, {}, async () => counts)));
  expect(new Set(results.map(({ job }) => job)).size).toBe(10);
  expect(results[0].job).toMatch(/^QuadrilleMaterializationZurich1\d{13}$/);
});

it('records a failure, and keeps no spool when there is nothing to resume', async () => {
  const home = scratch()();
  await expect(runJob(title, { home }, () => Promise.reject(new Error('Broken.')))).rejects.toThrow('Broken.');
  const [job] = await listJobs({ home });
  expect([job.state, job.error.message, job.resumable, existsSync(job.spool)]).toEqual([
    'failed',
    'Broken.',
    false,
    false,
  ]);
});

it('cancels a running job by its name, which no prune disturbs', async () => {
  const home = scratch()();
  const work = async ({ name, signal, remember }) => {
    await remember(undefined);
    expect(await pruneJobs({ home, all: true })).toEqual([]);
    outcome = cancelJob(name, { home });
    return sleep(60_000, counts, { signal });
  };
  let outcome: Promise<string>;
  await expect(runJob(title, { home }, work)).rejects.toMatchObject({ code: 'cancelled' });
  expect(await outcome).toBe('The job was cancelled.');
});

it('takes no path for the name of a job', () =>
  expect(jobStatus('../catalog')).rejects.toMatchObject({ code: 'unknown-job' }));

it('opens a stored journal, and refuses a newer one', async () => {
  const home = scratch()();
  cpSync(new URL('../fixtures/stored/journal-v1', import.meta.url), home, { recursive: true });
  const [job] = await listJobs({ home });
  expect(job).toMatchObject({ state: 'dead', resumable: true, phase: 'sending', runs: [{ triples: 6 }] });
  const file = join(home, 'jobs', job.name, 'journal.json');
  writeFileSync(file, readFileSync(file, 'utf8').replace('"version": 1', '"version": 2'));
  await expect(jobStatus(job.name, { home })).rejects.toMatchObject({ code: 'newer-format' });
});
