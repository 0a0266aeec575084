import { type FileHandle, mkdir, open } from 'node:fs/promises';
import { join } from 'node:path';
import type { PieceSink } from '../sources/files/format.js';

const lineFeed = 10;

/** Numbered files of at most `size` records each, which sort in the order written. */
export class Pieces implements PieceSink {
  records = 0;

  header: Uint8Array = new Uint8Array();
  private file: FileHandle | undefined;
  private count = 0;

  constructor(
    private readonly folder: string,
    private readonly extension: string,
    private readonly size: number,
  ) {}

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

export async function cutLines(chunks: AsyncIterable<Buffer>, pieces: Pieces, signal: AbortSignal): Promise<void> {
  let isOpen = false;
  for await (const bytes of chunks) {
    signal.throwIfAborted();

    const ends: number[] = [];
    for (let at = bytes.indexOf(lineFeed); at >= 0; at = bytes.indexOf(lineFeed, at + 1)) ends.push(at + 1);
    await pieces.add(bytes, ends);
    if (bytes.length > 0) isOpen = bytes.at(-1) !== lineFeed;
  }
  if (isOpen) await pieces.add(Buffer.of(lineFeed), [1]);
}
