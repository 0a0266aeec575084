import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

/** Whether the last frame ends with the file (RFC 8878, section 3.1). DuckDB reads a cut file as a shorter one. */
export function isWholeZstd(path: string): boolean {
  const descriptor = openSync(path, 'r');
  const { size } = fstatSync(descriptor);
  let at = 0;
  const next = (length: number): number => {
    const bytes = Buffer.alloc(length);
    readSync(descriptor, bytes, 0, length, at);
    at += length;
    return bytes.readUIntLE(0, length);
  };
  const skip = (length: number): void => {
    at += length;
  };
  const skipFrame = (): void => {
    const flags = next(1);
    const singleSegment = (flags >> 5) & 1;
    const dictionaryId = [0, 1, 2, 4][flags & 3] ?? 0;
    const contentSize = [singleSegment, 2, 4, 8][flags >> 6] ?? 0;
    skip(1 - singleSegment + dictionaryId + contentSize);
    for (let last = 0; !last && at <= size; ) {
      const header = next(3);
      const repeatsOneByte = ((header >> 1) & 3) === 1;
      skip(repeatsOneByte ? 1 : header >> 3);
      last = header & 1;
    }
    skip(flags & 4);
  };
  try {
    while (at < size) {
      const magic = next(4);
      if (magic === 0xfd2fb528) skipFrame();
      else if (magic >>> 4 === 0x184d2a5) skip(next(4));
      else return false;
    }
    return at === size;
  } finally {
    closeSync(descriptor);
  }
}
