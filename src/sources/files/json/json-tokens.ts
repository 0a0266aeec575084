/** The block ends inside the token. */
export const unfinished = -1;

/** Text that is not JSON. It is no `Error`, since a file can have a million and a stack trace for each is slow. */
export class JsonFault {
  constructor(
    readonly offset: number,
    /** Completes `is not valid JSON: `. */
    readonly reason: string,
  ) {}
}

const backslash = 0x5c;
const quote = 0x22;
const isDigit = (byte: number | undefined): boolean => byte !== undefined && byte >= 0x30 && byte <= 0x39;
const simpleEscapes = new Set(Buffer.from('"\\/bfnrt'));

/** The offset past the string that starts at `start`. Notes in `found` whether it has an escape. */
export function stringEnd(bytes: Buffer, start: number, end: number, found: { escapes: boolean }): number {
  found.escapes = false;
  for (let at = start + 1; at < end; at++) {
    const byte = bytes[at] as number;
    if (byte > quote && byte !== backslash) continue;
    if (byte === quote) return at + 1;
    if (byte < 0x20)
      throw new JsonFault(at, 'a string has no closing quote, or holds a raw line break or control character');
    if (byte !== backslash) continue;
    found.escapes = true;
    if (++at >= end) break;
    if (simpleEscapes.has(bytes[at] as number)) continue;
    const code = bytes.toString('latin1', at, Math.min(at + 5, end));
    if (at + 5 > end && /^u[\da-f]*$/i.test(code)) break;
    if (!/^u[\da-f]{4}$/i.test(code)) throw new JsonFault(at - 1, 'a backslash starts no escape, and must be doubled');
  }
  return unfinished;
}

/** The offset past the number that starts at `start`. */
export function numberEnd(bytes: Buffer, start: number, end: number): number {
  const first = bytes[start] === 0x2d ? start + 1 : start;
  let digits = first;
  let at = digitsEnd(bytes, first);
  if (at > first + 1 && bytes[first] === 0x30)
    throw new JsonFault(start, 'a number starts with a zero, and needs quotes');
  if (at > digits && bytes[at] === 0x2e) {
    digits = at + 1;
    at = digitsEnd(bytes, digits);
  }
  if (at > digits && (bytes[at] === 0x65 || bytes[at] === 0x45)) {
    digits = at + (bytes[at + 1] === 0x2b || bytes[at + 1] === 0x2d ? 2 : 1);
    at = digitsEnd(bytes, digits);
  }
  if (at >= end) return unfinished;
  if (at === digits) throw new JsonFault(start, 'a number lacks its digits');
  return at;
}

function digitsEnd(bytes: Buffer, start: number): number {
  let at = start;
  while (isDigit(bytes[at])) at++;
  return at;
}

/** The offset past `true`, `false` or `null`. */
export function wordEnd(bytes: Buffer, start: number, end: number, word: string): number {
  for (let at = 0; at < word.length; at++) {
    if (start + at >= end) return unfinished;
    if (bytes[start + at] !== word.charCodeAt(at)) throw unexpected(bytes, start, 'a value');
  }
  return start + word.length;
}

const causes: readonly (readonly [RegExp, string])[] = [
  [/^(\/[/*]|#)/, 'JSON has no comments'],
  [/^[\]}]/, 'look for a comma too many, or the wrong bracket'],
  [/^'/, 'JSON strings take double quotes'],
  [/^(NaN|Infinity|None|True|False|undefined)/, 'the only words without quotes are true, false and null'],
];

export function unexpected(bytes: Buffer, offset: number, expected: string): JsonFault {
  const cause = causes.find(([pattern]) => pattern.test(bytes.toString('latin1', offset, offset + 9)));
  return new JsonFault(offset, `expected ${expected}${cause ? ` (${cause[1]})` : ''}`);
}
