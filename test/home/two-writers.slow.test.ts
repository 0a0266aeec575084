import { execFile, execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { isLocked } from '../../src/files/lock.js';
import { listJobs } from '../../src/index.js';
import { toSql } from '../../src/relation/to-sql.js';
import { readEmbedded } from '../../src/writeback/embedded/read-embedded.js';
import { peopleCsv, peopleMapping } from '../caches/cached-graph.js';
import { testEngine } from '../support/quads.js';
import { scratch } from '../support/scratch.js';
import { claimsBelow, moveAbroad, silence } from './silence.js';

const rounds = Number(process.env.LOCK_ROUNDS ?? 3);
const size = 20_000;
const pod = ['unshare', '--user', '--map-root-user', '--pid', '--net', '--fork'];
const hasPods = spawnSync(pod[0], [...pod.slice(1), 'true']).status === 0;
const engine = await testEngine();
const input = scratch({ 'people.sms': peopleMapping(), 'people.csv': peopleCsv(size) });

let cli = process.env.LOCK_CLI;
beforeAll(async () => {
  if (cli) return;
  mkdirSync('.cache', { recursive: true });
  const build = resolve(mkdtempSync('.cache/build-'));
  await promisify(execFile)(process.execPath, ['--import', 'tsx', 'scripts/build.ts', build]);
  cli = join(build, 'cli.js');
  return () => rmSync(build, { recursive: true });
});

/** From 0 to 1, the same for the same seed. */
const chance = (seed: number): number => Math.abs(Math.sin(seed * 12.9898) * 43_758.5453) % 1;

function startImport(home: string, graph: string, wrapper: string[] = []) {
  const args = ['virtual', 'import', '-g', graph, 'local', input('people.sms'), input('people.csv')];
  const [program, ...rest] = [...wrapper, process.execPath, cli, ...args];
  const child = spawn(program, rest, { env: { ...process.env, QUADRILLE_HOME: home }, detached: true });
  const isRunning = () => child.exitCode === null && child.signalCode === null;
  const signal = (name: NodeJS.Signals) => void (isRunning() && process.kill(-child.pid, name));
  onTestFinished(() => signal('SIGKILL'));
  const ended = Promise.all([text(child.stderr), once(child, 'close')]).then(([stderr, [status]]) => ({
    stderr,
    status,
  }));
  return { signal, ended, isRunning, pid: child.pid };
}

const writers = (home: string) => claimsBelow(join(home, 'stores/local/writer'));

async function until(holds: () => boolean) {
  while (!holds()) await sleep(1);
}

/** Starts an import, and stops it at a seeded moment of its turn, or just after. */
async function pausedImport(home: string, seed: number) {
  const first = startImport(home, 'urn:first');
  await until(() => writers(home).length > 0 || !first.isRunning());
  await sleep(chance(seed) * 60);
  first.signal('SIGSTOP');
  return first;
}

/** Counts the quads in the files, since `store.json` may name files that are gone. */
async function storedGraphs(home: string) {
  const rows = await readEmbedded(join(home, 'stores/local'), (view) =>
    engine.query(
      `SELECT g, count(DISTINCT s) AS quads FROM (${toSql(view.quads().relation, engine.dialect)}) GROUP BY g`,
    ),
  );
  return Object.fromEntries(rows.map(({ g, quads }) => [g, Number(quads)]));
}

const seeds = Array.from({ length: rounds }, (_, seed) => seed + 1);
const tally: Record<string, number> = {};
const count = (outcome: string) => {
  tally[outcome] = (tally[outcome] ?? 0) + 1;
};
afterAll(() => console.log(tally));

describe.skipIf(!hasPods)('a writer in another PID namespace', () => {
  test.for(seeds)('waits for one that has been paused for minutes (%i)', async (seed) => {
    const home = scratch()();
    const first = await pausedImport(home, seed);
    const claims = claimsBelow(home);
    const [claim] = writers(home);
    silence(claims);
    // The clock of a folder tells that the second has asked for the lock, however briefly.
    const asked = () => execFileSync('stat', ['-c', '%y', join(home, 'stores/local/writer')], { encoding: 'utf8' });
    const before = asked();
    const second = startImport(home, 'urn:second', pod);
    while (second.isRunning() && asked() === before) await sleep(25);
    await Promise.race([second.ended, sleep(300)]);
    count(claim && second.isRunning() ? 'the second waited' : 'the first was not in its turn');
    first.signal('SIGCONT');
    expect([await first.ended, await second.ended]).toMatchObject([{ status: 0 }, { status: 0 }]);
    expect(await storedGraphs(home)).toEqual({ '<urn:first>': size, '<urn:second>': size });
    expect(readdirSync(join(home, 'stores/local/segments'))).toHaveLength(2);
  });
});

describe.skipIf(process.platform === 'win32')('a writer on another machine', () => {
  test.for(seeds)('takes over from one that is paused, which then changes nothing (%i)', async (seed) => {
    const home = scratch()();
    const first = await pausedImport(home, -seed);
    const claims = claimsBelow(chance(seed + 0.5) < 0.5 ? home : join(home, 'stores'));
    moveAbroad(claims);
    silence(claims);
    expect(await startImport(home, 'urn:second', hasPods ? pod : []).ended).toMatchObject({ status: 0 });
    const meanwhile = await storedGraphs(home);
    first.signal('SIGCONT');
    const { status, stderr } = await first.ended;
    count(
      `the first ${status === 0 ? 'succeeded' : 'failed'}, ${'<urn:first>' in meanwhile ? 'having' : 'not having'} committed before`,
    );
    if (status !== 0) expect(stderr).toContain('lost its lock');
    expect(await storedGraphs(home)).toEqual({
      ...meanwhile,
      '<urn:second>': size,
      ...(status === 0 && { '<urn:first>': size }),
    });
  });
});

describe.skipIf(process.platform !== 'linux')('a lock', () => {
  test('is free once its job is killed, though nobody reaps that', async () => {
    const home = scratch()();
    // The shell becomes `sleep`, which never waits for its child.
    const parent = startImport(home, 'urn:first', ['sh', '-c', '"$@" & exec sleep 600', 'sh']);
    await until(() => writers(home).length > 0);
    const pid = Number(readFileSync(`/proc/${parent.pid}/task/${parent.pid}/children`, 'utf8'));
    process.kill(pid, 'SIGKILL');
    await vi.waitFor(async () => expect(await listJobs({ home })).toMatchObject([{ state: 'dead' }]), 10_000);
    expect(readFileSync(`/proc/${pid}/status`, 'utf8')).toContain('zombie');
    expect(await startImport(home, 'urn:second').ended).toMatchObject({ status: 0 });
  });

  test('stays with a paused job, however often it is asked for', async () => {
    const home = scratch()('a-path-too-long-for-a-socket'.repeat(5));
    await pausedImport(home, 0);
    silence(claimsBelow(home));
    const [{ name }] = await listJobs({ home });
    for (let asked = 0; asked < 1000; asked++) expect(await isLocked(join(home, 'unfinished', name))).toBe(true);
  });
});
