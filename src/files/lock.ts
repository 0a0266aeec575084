import { randomUUID } from 'node:crypto';
import { mkdir, readdir, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const heartbeatMs = 5_000;
/** Covers a holder on another host, and a process id that was reused. */
const silenceMs = 120_000;

export type Release = () => Promise<void>;

/**
 * Takes the lock that `folder` stands for, unless a live process has it. Each contender adds a claim and wins only
 * if no other is alive, so a killed holder blocks nobody and no takeover can race.
 */
export async function tryLock(folder: string): Promise<Release | undefined> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const own = `${process.pid}@${encodeURIComponent(hostname())}@${randomUUID()}`;
  const path = join(folder, own);
  await writeFile(path, '');
  if ((await liveClaims(folder)).some((claim) => claim !== own)) {
    await rm(path);
    return undefined;
  }
  const heartbeat = setInterval(() => utimes(path, new Date(), new Date()).catch(() => {}), heartbeatMs).unref();
  return async () => {
    clearInterval(heartbeat);
    await rm(path, { force: true });
  };
}

export async function isLocked(folder: string): Promise<boolean> {
  return (await liveClaims(folder)).length > 0;
}

/** Waits for the lock, then holds it while `work` runs. */
export async function withLock<Result>(
  folder: string,
  work: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    const release = await tryLock(folder);
    if (release) return work().finally(release);
    await sleep(Math.random() * Math.min(500, 10 * attempt), undefined, { signal });
  }
}

async function liveClaims(folder: string): Promise<string[]> {
  const live: string[] = [];
  for (const claim of await readdir(folder).catch(() => [])) {
    const path = join(folder, claim);
    const [pid, host] = claim.split('@');
    const touched = (await stat(path).catch(() => undefined))?.mtimeMs ?? 0;
    const ended = host === encodeURIComponent(hostname()) && !isRunning(Number(pid));
    if (ended || Date.now() - touched > silenceMs) await rm(path, { force: true });
    else live.push(claim);
  }
  return live;
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
