import { closeSync, openSync, readSync } from 'node:fs';

export interface LineCheck {
  /** Matches canonical lines, each with its line feed, in bytes that are read as Latin-1. */
  readonly pattern: string;
  /** What may mark a line as another spelling, rarest first. */
  readonly signs: readonly string[];
  readonly maxLineBytes: number;
}

export interface ByteRange {
  readonly path: string;
  readonly start: number;
  readonly end: number;
}

/**
 * Signs such that a line which ends in ` .` and holds none of them is canonical, or undefined where no signs do.
 * The chunks must end in a line feed.
 */
export async function oddSigns(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  { pattern, signs, maxLineBytes }: LineCheck,
): Promise<string[] | undefined> {
  const canonicalLines = new RegExp(pattern, 'y');
  const found: string[] = [];
  let open = '';
  for await (const chunk of chunks) {
    const [first, last] = [chunk.indexOf(10) + 1, chunk.lastIndexOf(10) + 1];
    const texts = last ? [open + chunk.toString('latin1', 0, first), chunk.toString('latin1', first, last)] : [];
    open = (last ? '' : open) + chunk.toString('latin1', last);
    if (open.length > maxLineBytes) return undefined;
    for (const text of texts) {
      for (let at = 0; at < text.length; ) {
        canonicalLines.lastIndex = at;
        if (canonicalLines.test(text)) {
          at = canonicalLines.lastIndex;
          continue;
        }
        const line = text.slice(at, text.indexOf('\n', at));
        at += line.length + 1;
        // The engine sees other lines than these.
        if (line.includes('\r')) return undefined;
        if (!line.endsWith(' .') || found.some((sign) => line.includes(sign))) continue;
        const sign = signs.find((sign) => line.includes(sign));
        if (sign === undefined) return undefined;
        found.push(sign);
      }
    }
  }
  return found;
}

/** The lines of each range, from past the first line feed at its `start` through the first at its `end`. */
export function* rangeChunks(ranges: readonly ByteRange[]): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(1 << 16);
  for (const { path, start, end } of ranges) {
    const descriptor = openSync(path, 'r');
    try {
      for (let at = start, isWithin = start === 0, last = 0; !last; at += buffer.length) {
        const chunk = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, at));
        const first = isWithin ? 0 : chunk.indexOf(10) + 1;
        isWithin ||= first > 0;
        last = end - at < chunk.length ? chunk.indexOf(10, Math.max(0, end - at)) + 1 : 0;
        if (isWithin) yield chunk.subarray(first, last || undefined);
        if (chunk.length < buffer.length) break;
      }
    } finally {
      closeSync(descriptor);
    }
    yield Buffer.from('\n');
  }
}
