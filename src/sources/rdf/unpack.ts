import { createReadStream } from 'node:fs';
import { PassThrough, pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { isWholeZstd } from '../../files/compression/zstd-frames.js';
import { storedChunks } from '../bytes/input-file.js';
import type { RdfFile } from './rdf-file.js';

export type Packing = 'none' | 'gzip' | 'zstd' | 'bzip2';

const firstBytes: readonly (readonly [RegExp, Packing])[] = [
  [/^1f8b/, 'gzip'],
  [/^(28b52ffd|5.2a4d18)/, 'zstd'],
  [/^425a683.(314159|177245)/, 'bzip2'],
];

/** Told by the first bytes, since servers and browsers unpack a file and keep its name. */
export function packingOf(file: RdfFile): Packing {
  const { name, path } = file;
  const [first] = storedChunks(path, 8);
  const start = first?.toString('hex') ?? '';
  if (/^(fffe|feff|..00..00|00..00)/.test(start)) {
    throw new QuadrilleError('bad-encoding', 'This file is UTF-16, and RDF is read as UTF-8.', {
      place: { file: name },
      hint: 'Save it as UTF-8.',
    });
  }
  const packing = firstBytes.find(([pattern]) => pattern.test(start))?.[1] ?? 'none';
  if (packing === 'zstd' && !isWholeZstd(path)) throw damaged(file, packing);
  return packing;
}

function damaged({ name }: RdfFile, packing: Packing, cause?: unknown): QuadrilleError {
  return new QuadrilleError('damaged-file', `This ${packing} file is damaged or cut short.`, {
    place: { file: name },
    hint: 'Copy or download it again.',
    cause,
  });
}

const ignore = (): void => {};

const decoders: Readonly<Record<Packing, (stored: Readable) => AsyncIterable<Uint8Array>>> = {
  none: (stored) => stored,
  gzip: (stored) => pipeline(stored, createGunzip({ chunkSize: 1 << 18 }), ignore),
  async *bzip2(stored) {
    const { default: unbzip2 } = await import('unbzip2-stream');
    yield* pipeline(stored, unbzip2(), new PassThrough(), ignore);
  },
  async *zstd(stored) {
    const { Decompress } = await import('fzstd');
    const ready: Uint8Array[] = [];
    const decoder = new Decompress((chunk) => ready.push(chunk));
    for await (const chunk of stored) {
      decoder.push(chunk);
      yield* ready.splice(0);
    }
    decoder.push(new Uint8Array(), true);
    yield* ready;
  },
};

/** The content of a file, in bounded memory. */
export async function* unpack(file: RdfFile): AsyncGenerator<Uint8Array> {
  const packing = packingOf(file);
  try {
    yield* decoders[packing](createReadStream(file.path));
  } catch (cause) {
    throw (cause as NodeJS.ErrnoException).syscall ? cause : damaged(file, packing, cause);
  }
}
