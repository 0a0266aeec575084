import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, renameSync, rmdirSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { readdir, readFile, rename, rm, rmdir, stat, unlink, utimes } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { errorCode, ifMissing } from '../if-missing.js';
import { lifeSign, unraised } from './life-sign.js';

const heartbeatMs = 5_000;
/** After this long, a holder that the kernel cannot vouch for is given up. If it does live, it can change nothing. */
const silenceMs = 120_000;

const revoked = '.revoked';
const pledged = '.pledged';

/** A folder that is made once, and never again. It is empty only while it is being made or withdrawn. */
export interface Claim {
  readonly path: string;
  withdraw(): Promise<void>;
}

/** What every job passes through is synchronous, since each call takes less time than a trip to the thread pool. */
export async function addClaim(folder: string): Promise<Claim> {
  for (let attempt = 1; ; attempt++) {
    const path = join(folder, randomUUID());
    try {
      mkdirSync(path, { recursive: true, mode: 0o700 });
      const endSign = await showLife(path);
      const heartbeat = setInterval(() => utimes(path, new Date(), new Date()).catch(() => {}), heartbeatMs).unref();
      const withdraw = async (): Promise<void> => {
        clearInterval(heartbeat);
        try {
          endSign();
          rmdirSync(path);
        } catch {
          await revoke(path);
        }
      };
      return { path, withdraw };
    } catch (error) {
      // Another process cleared it away while it was empty.
      if (errorCode(error) !== 'ENOENT' || attempt === 100) throw error;
    }
  }
}

/** Gives the function that takes the sign away. Where the kernel offers none, a plain file keeps the claim in use. */
async function showLife(claim: string): Promise<() => void> {
  const name = signName(claim);
  const plain = join(claim, 'held');
  if (lifeSign && name) {
    try {
      const end = await lifeSign.raise(claim, name);
      return () => {
        end();
        unlinkSync(join(claim, name));
      };
    } catch (error) {
      if (errorCode(error) === 'ENOENT') throw error;
      rmSync(join(claim, name), { force: true });
    }
  }
  writeFileSync(plain, '');
  return () => unlinkSync(plain);
}

function signName(claim: string): string | undefined {
  try {
    return lifeSign?.name(dirname(claim));
  } catch {
    return undefined;
  }
}

async function isLive(claim: string): Promise<boolean> {
  if (claim.endsWith(revoked)) return false;
  const name = signName(claim);
  const isUp = name === undefined ? undefined : await lifeSign?.isUp(claim, name).catch(() => undefined);
  if (isUp !== undefined) return isUp;
  // One that is still being made holds nothing. If its maker lives, it starts again.
  await unlink(join(claim, unraised)).catch(() => {});
  await rmdir(claim).catch(() => {});
  const found = await stat(claim).catch(ifMissing(undefined));
  return found !== undefined && Date.now() - found.mtimeMs <= silenceMs;
}

function claimsIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch (error) {
    return ifMissing([])(error);
  }
}

export async function hasLiveClaim(folder: string): Promise<boolean> {
  for (const claim of claimsIn(folder)) if (await isLive(claim)) return true;
  return false;
}

/** Revokes the claims whose holders are gone. Gives whether that leaves none but `own`. */
export async function clearClaims(folder: string, own?: Claim): Promise<boolean> {
  for (const claim of claimsIn(folder)) {
    if (claim === own?.path) continue;
    if (await isLive(claim)) return false;
    await revoke(claim);
  }
  return true;
}

/** Has whoever revokes `claim` remove `file` too. Fails once it is revoked. Gives the path of the pledge. */
export function pledge(claim: string, file: string): string {
  const note = join(claim, `${basename(file)}.note`);
  const whole = join(claim, `${basename(file)}${pledged}`);
  // Relative, since another machine may mount the home elsewhere.
  writeFileSync(note, relative(claim, dirname(file)));
  renameSync(note, whole);
  return whole;
}

/** Once this returns, nothing can be moved into or out of the claim, and its pledged files are gone. */
async function revoke(claim: string): Promise<void> {
  let remains = claim.endsWith(revoked) ? claim : `${claim}${revoked}`;
  await rename(claim, remains).catch((error) => {
    // An overlay cannot rename a folder that came with its image.
    if (errorCode(error) === 'EXDEV') remains = claim;
    else ifMissing(undefined)(error);
  });
  // Release 0.1.0 left plain files.
  const names = await readdir(remains).catch((error) => (errorCode(error) === 'ENOTDIR' ? [] : ifMissing([])(error)));
  for (const name of names.filter((one) => one.endsWith(pledged))) {
    const folder = await readFile(join(remains, name), 'utf8').catch(ifMissing(undefined));
    if (folder !== undefined) await rm(join(remains, folder, basename(name, pledged)), { force: true });
  }
  await rm(remains, { recursive: true, force: true, maxRetries: 3 });
}
