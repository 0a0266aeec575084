import { type FileHandle, open } from 'node:fs/promises';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { Codec } from './codec.js';
import { Xxh64 } from './xxh64.js';
import { type ZstdFrame, zstdFrames } from './zstd-frames.js';

/** fzstd may misread a reference that reaches further back, with no error. */
const surestReach = 2 ** 25;

export const zstd: Codec = {
  async *decode({ path }) {
    const frames = zstdFrames(path);
    const file = await open(path);
    try {
      for (const frame of frames) yield* decodeFrame(file, frame, path);
    } finally {
      await file.close();
    }
  },
  checkEnd: zstdFrames,
};

async function* decodeFrame(
  file: FileHandle,
  { start, ends, checksum, window }: ZstdFrame,
  path: string,
): AsyncGenerator<Uint8Array> {
  const { Decompress } = await import('fzstd');
  // fzstd passes over the checksum.
  const hash = checksum === undefined ? undefined : new Xxh64();
  const ready: Uint8Array[] = [];
  let length = 0;
  const decoder = new Decompress((chunk) => {
    ready.push(chunk);
    hash?.update(chunk);
    length += chunk.length;
  });
  // A block at a time, since a few stored bytes can stand for gigabytes.
  for (const [at, end] of ends.entries()) {
    const position = ends[at - 1] ?? start;
    const { buffer } = await file.read({ buffer: Buffer.alloc(end - position), position });
    const isLast = at === ends.length - 1;
    decoder.push(buffer, isLast);
    const differs = isLast && hash?.low32() !== checksum;
    if ((differs || !hash) && Math.min(window, length) > surestReach) throw tooWide(path);
    if (differs) throw new Error('The checksum differs.');
    yield* ready.splice(0);
  }
}

const tooWide = (file: string): QuadrilleError =>
  new QuadrilleError(
    'unsupported-file',
    'This zstd file has a window of over 32 MiB, and no checksum confirms what was read.',
    {
      place: { file },
      hint: 'Unpack it first, or pack it again without --long and --ultra.',
    },
  );
