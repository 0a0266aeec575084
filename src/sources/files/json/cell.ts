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

  clear(): void {
    this.tag = 0;
    this.more = '';
  }
}
