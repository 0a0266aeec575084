import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

export interface ZstdFrame {
  readonly start: number;
  /** The offset after each block. The last is also after any checksum. */
  readonly ends: readonly number[];
  readonly checksum: number | undefined;
  /** How far back a block may refer, in bytes. */
  readonly window: number;
}

/** Reads only the headers (RFC 8878, section 3.1), and fails unless the last frame ends with the file. */
export function zstdFrames(path: string): ZstdFrame[] {
  const descriptor = openSync(path, 'r');
  const { size } = fstatSync(descriptor);
  let at = 0;
  const skip = (length: number): void => {
    at += length;
    if (at > size) throw new Error('The file ends inside a frame.');
  };
  const next = (length: number): number => {
    const bytes = Buffer.alloc(length);
    readSync(descriptor, bytes, 0, length, at);
    skip(length);
    return bytes.readUIntLE(0, length);
  };
  const frame = (start: number): ZstdFrame => {
    const flags = next(1);
    const singleSegment = (flags >> 5) & 1;
    const dictionaryId = [0, 1, 2, 4][flags & 3] ?? 0;
    const contentSize = [singleSegment, 2, 4, 8][flags >> 6] ?? 0;
    const scale = singleSegment ? undefined : next(1);
    const window = scale === undefined ? Number.POSITIVE_INFINITY : 2 ** (10 + (scale >> 3)) * (1 + (scale & 7) / 8);
    skip(dictionaryId + contentSize);
    const ends: number[] = [];
    for (;;) {
      const header = next(3);
      const repeatsOneByte = ((header >> 1) & 3) === 1;
      skip(repeatsOneByte ? 1 : header >> 3);
      if (header & 1) break;
      ends.push(at);
    }
    const checksum = flags & 4 ? next(4) : undefined;
    return { start, ends: [...ends, at], checksum, window };
  };
  try {
    const frames: ZstdFrame[] = [];
    while (at < size) {
      const magic = next(4);
      if (magic === 0xfd2fb528) frames.push(frame(at - 4));
      else if (magic >>> 4 === 0x184d2a5) skip(next(4));
      else throw new Error('What follows a frame is no frame.');
    }
    return frames;
  } finally {
    closeSync(descriptor);
  }
}
