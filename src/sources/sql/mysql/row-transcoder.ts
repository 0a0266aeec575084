const bufferBytes = 1 << 18;
const [tab, lineFeed, carriageReturn, backslash] = [9, 10, 13, 92];
const nullMarker = 251;

/** The letter that follows a backslash, for each byte that needs one. */
const escapes = new Uint8Array(256);
for (const [byte, letter] of [
  [tab, 't'],
  [lineFeed, 'n'],
  [carriageReturn, 'r'],
  [backslash, '\\'],
] as const) {
  escapes[byte] = letter.charCodeAt(0);
}

/** Turns rows of MySQL's text protocol into lines of PostgreSQL's COPY text, without making a value of any field. */
export class RowTranscoder {
  private output = Buffer.allocUnsafe(bufferBytes);
  private used = 0;

  constructor(private readonly write: (bytes: Buffer) => void) {}

  /** A row is its fields, each a length-encoded string or the mark of NULL. */
  add(packet: Buffer, start: number, end: number): void {
    const most = (end - start) * 3;
    if (this.used + most > this.output.length) {
      this.flush();
      if (most > this.output.length) this.output = Buffer.allocUnsafe(most);
    }
    const output = this.output;
    let used = this.used;
    for (let at = start; at < end; ) {
      let length = packet[at++] as number;
      if (length === nullMarker) {
        output[used++] = backslash;
        output[used++] = 78;
        length = 0;
      } else if (length > nullMarker) {
        const width = length === 252 ? 2 : length === 253 ? 3 : 8;
        length = packet.readUIntLE(at, Math.min(width, 6));
        at += width;
      }
      for (const stop = at + length; at < stop; at++) {
        const byte = packet[at] as number;
        const letter = escapes[byte] as number;
        if (letter === 0) {
          output[used++] = byte;
        } else {
          output[used++] = backslash;
          output[used++] = letter;
        }
      }
      output[used++] = tab;
    }
    output[used - 1] = lineFeed;
    this.used = used;
  }

  flush(): void {
    if (this.used > 0) this.write(this.output.subarray(0, this.used));
    this.used = 0;
  }
}
