import { PartFiles } from '../part-files.js';

/** JSON has no raw control character in a string, so these need no quoting and values are copied as they are. */
export const cellSeparator = 0x1f;
export const valueSeparator = 0x1e;

/** One column's values in the row that is open. They stay in the block that they came from until it closes. */
export class Cell {
  /** Whether any row has had an escape in it, or several values. */
  hasEscapes = false;
  isMultiple = false;
  isUsed = false;
  /** `s`, `n` or `b`, or 0 while it has no value. */
  tag = 0;
  source: Buffer = Buffer.alloc(0);
  start = 0;
  end = 0;
  /** The values after the first, with a character for each byte. */
  more = '';

  add(tag: number, source: Buffer, start: number, end: number): void {
    if (this.tag !== 0) {
      this.isMultiple = true;
      this.more += String.fromCharCode(valueSeparator, tag) + source.toString('latin1', start, end);
      return;
    }
    this.isUsed = true;
    this.tag = tag;
    this.source = source;
    this.start = start;
    this.end = end;
  }
}

/** Below this length a loop copies faster than a native call. */
const shortBytes = 64;

/** Writes the rows of one level as lines: the number of the parent's row, then the cells. */
export class RowWriter {
  /** Rows that have been closed. It is also the number, from 0, of the open one. */
  rows = 0;
  longest = 0;
  readonly parts: PartFiles;
  private buffer = Buffer.allocUnsafe(2 ** 16);
  private length = 0;
  private marked = { rows: 0, length: 0 };

  constructor(
    workDir: string,
    readonly cells: readonly Cell[],
    private readonly parent: RowWriter | undefined,
  ) {
    this.parts = new PartFiles(workDir, '');
  }

  closeRow(): void {
    const { cells } = this;
    const parentRow = this.parent ? String(this.parent.rows) : '0';
    let size = parentRow.length + 1;
    for (const cell of cells) size += cell.tag === 0 ? 1 : 2 + cell.end - cell.start + cell.more.length;
    if (size > this.longest) this.longest = size;
    if (this.length + size > this.buffer.length) this.buffer = Buffer.concat([this.buffer], 2 * (this.length + size));
    const { buffer } = this;
    let to = this.length;
    for (let at = 0; at < parentRow.length; at++) buffer[to++] = parentRow.charCodeAt(at);
    for (const cell of cells) {
      buffer[to++] = cellSeparator;
      if (cell.tag === 0) continue;
      const { source, start, end } = cell;
      buffer[to++] = cell.tag;
      if (end - start > shortBytes) to += source.copy(buffer, to, start, end);
      else for (let at = start; at < end; at++) buffer[to++] = source[at] as number;
      if (cell.more !== '') to += buffer.write(cell.more, to, 'latin1');
      cell.tag = 0;
      cell.more = '';
    }
    buffer[to++] = 10;
    this.length = to;
    this.rows++;
  }

  mark(): void {
    this.marked.rows = this.rows;
    this.marked.length = this.length;
  }

  /** Forgets all since `mark`, which must have come after the last `flush`. */
  undo(): void {
    this.rows = this.marked.rows;
    this.length = this.marked.length;
    for (const cell of this.cells) {
      cell.tag = 0;
      cell.more = '';
    }
  }

  flush(): void {
    if (this.length > 0) this.parts.write(this.buffer.subarray(0, this.length));
    this.length = 0;
  }
}
