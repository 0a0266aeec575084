import { randomUUID } from 'node:crypto';
import { mkdir, rename, rm, stat, unlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { errorCode, ifMissing } from '../if-missing.js';
import { writeJson } from '../write-atomically.js';
import { type Claim, pledge } from './claims.js';

/**
 * The right to change what a lock guards. Each change is one rename out of the holder's claim, or into it. The next
 * holder removes that claim before it starts, so the file system itself refuses a writer that lost its turn, wherever
 * it was paused.
 */
export class Turn {
  private released: Promise<void> | undefined;

  /** A turn that is taken `within` another can commit only while both last. */
  constructor(
    private readonly claim: Claim,
    private readonly within?: Turn,
  ) {}

  /** Writes our own state: whole or not at all, on disk before it returns, and readable by the user alone. */
  async write(path: string, value: unknown): Promise<void> {
    const outer = this.within?.claims() ?? [];
    await this.commit(this.claim.path, outer, path, value)
      .catch((error) => {
        if (errorCode(error) !== 'EXDEV') throw error;
        return this.commit(dirname(path), this.claims(), path, value);
      })
      .catch(this.explain);
  }

  /** Moves a finished file or folder to `path`. Both must be on the lock's file system. */
  async move(draft: string, path: string): Promise<void> {
    const passing = join(this.claim.path, randomUUID());
    await rename(draft, passing).catch(this.explain);
    await rename(passing, path).catch(this.explain);
  }

  /**
   * Removes a file or folder, if it is there. One on another file system cannot be renamed, and goes just after the
   * turn was last seen to hold. That is as safe for whatever no later holder can come to need.
   */
  async remove(path: string): Promise<void> {
    let doomed = join(this.claim.path, randomUUID());
    try {
      await rename(path, doomed);
    } catch (error) {
      await this.confirm();
      if (errorCode(error) !== 'EXDEV') return ifMissing(undefined)(error);
      doomed = path;
    }
    await rm(doomed, { recursive: true, force: true });
  }

  /** Fails if the turn is lost. It tells of the past alone, so it cannot guard a change. */
  async confirm(cause?: unknown): Promise<void> {
    for (const claim of this.claims()) {
      if (await stat(claim).catch(ifMissing(undefined))) continue;
      throw new QuadrilleError('lost-turn', 'This process lost its lock, so it stopped and changed nothing more.', {
        place: { file: dirname(claim) },
        hint: 'It was paused or cut off for over two minutes, or the lock was removed. What it committed before stands. To do the rest, run the command again.',
        cause,
      });
    }
  }

  /** For `catch`. A lost turn shows as any error, since the next holder removes what was unfinished. */
  readonly explain = async (error: unknown): Promise<never> => {
    if (errorCode(error) !== 'lost-turn' && !this.released) await this.confirm(error);
    throw error;
  };

  readonly release = (): Promise<void> => {
    this.released ??= this.claim.withdraw();
    return this.released;
  };

  private claims(): string[] {
    return [this.claim.path, ...(this.within?.claims() ?? [])];
  }

  /** A file can lie in one claim at most, so it is pledged to the `others`. */
  private async commit(folder: string, others: readonly string[], path: string, value: unknown): Promise<void> {
    const draft = join(folder, `.${randomUUID()}.part`);
    const pledges: string[] = [];
    try {
      await writeJson(draft, value);
      for (const claim of others) pledges.push(pledge(claim, draft));
      await rename(draft, path).catch(async (error) => {
        if (errorCode(error) !== 'ENOENT') throw error;
        await stat(draft);
        await mkdir(dirname(path), { recursive: true, mode: 0o700 });
        await rename(draft, path);
      });
    } catch (error) {
      await rm(draft, { force: true });
      throw error;
    } finally {
      for (const file of pledges) await unlink(file).catch(() => {});
    }
  }
}
