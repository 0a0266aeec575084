import { type FileHandle, mkdir, open } from 'node:fs/promises';
import { join } from 'node:path';
import { QuadrilleError } from '../errors/quadrille-error.js';
import type { Job } from '../jobs/job.js';
import { inputFile } from '../sources/bytes/input-file.js';
import { doubtfulFooter, findFooter } from '../sources/files/csv/footer.js';
import { describeLeftOut } from '../sources/files/csv/left-out.js';
import { readCsvHead } from '../sources/files/csv/read-csv-head.js';
import { recordReader } from '../sources/files/csv/record-reader.js';
import { type RecordBlock, scanRecords } from '../sources/files/csv/scan-records.js';
import type { FileSettings } from '../sources/files/file-settings.js';

const lineFeed = 10;

/** Numbered files of at most `size` records each, which sort in the order written. */
export class Pieces {
  records = 0;
  /** What each piece starts with. */
  header: Uint8Array = new Uint8Array();
  private file: FileHandle | undefined;
  private count = 0;

  constructor(
    private readonly folder: string,
    private readonly extension: string,
    private readonly size: number,
  ) {}

  /** Adds bytes, in which records end at the offsets `ends`. What follows the last begins another. */
  async add(bytes: Uint8Array, ends: readonly number[]): Promise<void> {
    let start = 0;
    for (let last = this.size - (this.records % this.size) - 1; last < ends.length; last += this.size) {
      await this.write(bytes.subarray(start, ends[last]));
      await this.close();
      start = ends[last] as number;
    }
    if (start < bytes.length) await this.write(bytes.subarray(start));
    this.records += ends.length;
  }

  async close(): Promise<void> {
    await this.file?.close();
    this.file = undefined;
  }

  private async write(bytes: Uint8Array): Promise<void> {
    if (!this.file) {
      await mkdir(this.folder, { recursive: true });
      this.file = await open(join(this.folder, `${String(this.count++).padStart(8, '0')}.${this.extension}`), 'w');
      await this.file.appendFile(this.header);
    }
    await this.file.appendFile(bytes);
  }
}

export async function cutLines(chunks: AsyncIterable<Uint8Array>, pieces: Pieces, signal: AbortSignal): Promise<void> {
  let isOpen = false;
  for await (const chunk of chunks) {
    signal.throwIfAborted();
    const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    const ends: number[] = [];
    for (let at = bytes.indexOf(lineFeed); at >= 0; at = bytes.indexOf(lineFeed, at + 1)) ends.push(at + 1);
    await pieces.add(bytes, ends);
    if (bytes.length > 0) isOpen = bytes.at(-1) !== lineFeed;
  }
  if (isOpen) await pieces.add(Buffer.of(lineFeed), [1]);
}

/** Each piece gets the file's header, and its records as they are, with no footer. A byte-order mark says that it is now UTF-8. */
export async function cutCsv(
  path: string,
  settings: FileSettings,
  pieces: Pieces,
  { signal, emit }: Pick<Job, 'signal' | 'emit'>,
): Promise<void> {
  const file = inputFile(path);
  const head = await readCsvHead(file, [], settings);
  if (!head) return;
  const readRecord = recordReader(head);
  let taken: { bytes: Buffer; ends: number[] };
  pieces.header = Buffer.from('\ufeff');

  const consume = (block: RecordBlock): number => {
    const { bytes, text, start, last } = block;
    if (start > 0) pieces.header = Buffer.concat([pieces.header, bytes.subarray(0, start)]);
    // Only the whole file can tell a footer.
    const footer = last ? findFooter(head, block) : undefined;
    if (footer?.leftOut) {
      const told = describeLeftOut([{ path, head: {}, footer: footer.leftOut }]);
      for (const message of told) emit({ kind: 'notice', message });
    } else if (footer) {
      throw new QuadrilleError('data-error', `This line ${doubtfulFooter}.`, {
        place: { file: path, line: block.lineAt(footer.start) },
        hint: "Set it in the file that the step's properties name.",
      });
    }
    // The scanner ends the last block with a line feed of its own, which is no record.
    const stop = footer?.start ?? block.stop - Number(last);
    const ends: number[] = [];
    let at = start;
    while (at < stop) {
      const record = readRecord(text, at, last);
      if (!record) break;
      at = record.end;
      ends.push(at - start);
    }
    taken = { bytes: bytes.subarray(start, at), ends };
    return at;
  };
  const settle = (): Promise<boolean> => pieces.add(taken.bytes, taken.ends).then(() => signal.aborted);
  await scanRecords({ ...file, head }, { consume, settle });
  signal.throwIfAborted();
}
