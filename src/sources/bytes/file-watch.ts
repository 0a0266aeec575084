import { statSync } from 'node:fs';
import { QuadrilleError } from '../../errors/quadrille-error.js';

/** Tells whether files stayed as they were while they were read. It costs a `stat` of each, before and after. */
export class FileWatch {
  private readonly stamps = new Map<string, string>();

  constructor(paths: readonly string[] = []) {
    this.add(paths);
  }

  /** Before their first byte is read. */
  add(paths: readonly string[]): void {
    for (const path of paths) if (!this.stamps.has(path)) this.stamps.set(path, stampOf(path));
  }

  /** Fails if a file has changed by the end of `read`. That outranks an error of `read`, which it may have caused. */
  async around<Result>(read: () => Promise<Result>): Promise<Result> {
    try {
      return await read();
    } finally {
      this.check();
    }
  }

  /** After their last byte is read. A later change does no harm, and fails nothing. */
  end(): void {
    this.check();
    this.stamps.clear();
  }

  private check(): void {
    for (const [path, stamp] of this.stamps) if (stampOf(path) !== stamp) throw changedSource(path);
  }
}

/** A writer can put the time of modification back, as `cp -p` does, but not the time of the change. */
function stampOf(path: string): string {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return [stats?.ino, stats?.size, stats?.mtimeNs, stats?.ctimeNs].join(' ');
}

export const changedSource = (path: string): QuadrilleError =>
  new QuadrilleError('source-changed', `${path} changed while it was read, so its rows may be of two versions.`, {
    hint: 'Run the job again once the file is complete, or give it a copy.',
  });
