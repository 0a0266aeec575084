import { createReadStream } from 'node:fs';
import { appendFile, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { Reject } from '../../errors/reject.js';

const fields: readonly string[] = ['mapping', 'file', 'row', 'line', 'subject', 'column', 'value', 'reason'];
const header = fields.join(',');
const longestLine = 64e6;

/** One job's file of rejects. It replaces only earlier rejects, which it knows by their first line. */
export class RejectsFile {
  private readonly asCsv: boolean;
  private written: Promise<void> | undefined;

  constructor(readonly path: string) {
    this.asCsv = /\.csv$/i.test(path);
  }

  /** Refuses a file that is among the job's `inputs`, or holds anything else. Gives whether it holds rejects. */
  async check(inputs: () => Promise<readonly string[]>): Promise<boolean> {
    const found = await stat(this.path).catch(() => undefined);
    if (!found) return false;
    if (await isAmong(this.path, await inputs()))
      throw refusal('The rejects would overwrite a file that this job reads.', this.path);
    // Nothing is lost in these.
    if (found.isCharacterDevice() || found.isFIFO() || (found.isFile() && found.size === 0)) return false;
    if (this.written || (found.isFile() && (await this.startsAsRejects()))) return true;
    throw refusal('The rejects would overwrite a file that holds something else.', this.path);
  }

  append(rejects: readonly Reject[], inputs: () => Promise<readonly string[]>): Promise<void> {
    const text = rejects.map((reject) => `${this.asCsv ? csvLine(reject) : JSON.stringify(reject)}\n`).join('');
    const begun =
      this.written ??
      this.check(inputs).then(() => writeFile(this.path, this.asCsv ? `${header}\n` : '', { mode: 0o600 }));
    this.written = begun.then(() => appendFile(this.path, text));
    return this.written;
  }

  /** An earlier job's rejects would pass for this one's. */
  async removeStale(inputs: () => Promise<readonly string[]>): Promise<void> {
    if (!this.written && (await this.check(inputs))) await rm(await realpath(this.path), { force: true });
  }

  private async startsAsRejects(): Promise<boolean> {
    const input = createReadStream(this.path, { end: longestLine });
    try {
      for await (const line of createInterface({ input })) return this.asCsv ? line === header : isReject(line);
      return false;
    } finally {
      input.destroy();
    }
  }
}

export async function refuseRejectsInTarget(rejects: string | undefined, target: string): Promise<void> {
  if (rejects !== undefined && (await isAmong(rejects, [target])))
    throw refusal('The rejects would go to the file that is the target.', target);
}

function isReject(line: string): boolean {
  try {
    const record = JSON.parse(line);
    const hasPlace = ['mapping', 'file', 'subject'].some((key) => key in record);
    const hasFault = typeof record.value === 'string' && typeof record.reason === 'string';
    return hasPlace && hasFault && Object.keys(record).every((key) => fields.includes(key));
  } catch {
    return false;
  }
}

/** A leading apostrophe keeps a spreadsheet from running the cell as a formula. */
function csvLine(reject: Reject): string {
  const cells = fields.map((field) => String(reject[field as keyof Reject] ?? '').replace(/^[=+\-@\t\r]/, "'$&"));
  return cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(',');
}

/** Sees through links, also for a file that is yet to be made. */
const identity = (path: string): Promise<string> =>
  stat(path).then(
    ({ dev, ino }) => `${dev} ${ino}`,
    async () => join(await realpath(dirname(path)).catch(() => dirname(path)), basename(path)),
  );

const isAmong = async (path: string, others: readonly string[]): Promise<boolean> =>
  (await Promise.all(others.map(identity))).includes(await identity(path));

const refusal = (message: string, file: string): QuadrilleError =>
  new QuadrilleError('usage', message, { kind: 'usage', place: { file }, hint: 'Give --rejects another name.' });
