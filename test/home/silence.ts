import { readdirSync, renameSync, utimesSync } from 'node:fs';
import { join } from 'node:path';

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

const isLock = /[\\/](writer|readers|lock|[^\\/]+\.lock|unfinished[\\/][^\\/]+|locks[\\/][^\\/]+[\\/][^\\/]+)$/;

/** The claims on all the locks below `folder`. Files may come and go meanwhile. */
export function claimsBelow(folder: string): string[] {
  const paths = (attempt(() => readdirSync(folder)) ?? []).map((name) => join(folder, name));
  return isLock.test(folder) ? paths : paths.flatMap(claimsBelow);
}

/** As if their holders had not been heard from for three minutes. */
export function silence(claims: string[]) {
  const then = new Date(Date.now() - 180_000);
  for (const claim of claims) attempt(() => utimesSync(claim, then, then));
}

/** As if their holders ran on another machine, of which this one's kernel knows nothing. */
export function moveAbroad(claims: string[]) {
  for (const claim of claims) {
    const sign = attempt(() => readdirSync(claim))?.find((name) => name.startsWith('held'));
    if (sign) attempt(() => renameSync(join(claim, sign), join(claim, 'held-elsewhere')));
  }
}

/** Runs `rival` while all who now hold a lock below `folder` are cut off. */
export async function whileCutOff<Result>(folder: string, rival: () => Promise<Result>): Promise<Result> {
  const claims = claimsBelow(folder);
  moveAbroad(claims);
  silence(claims);
  const muting = setInterval(silence, 20, claims);
  return rival().finally(() => clearInterval(muting));
}
