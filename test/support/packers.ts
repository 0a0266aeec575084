import { execFileSync } from 'node:child_process';
import { gzipSync } from 'node:zlib';

const packer =
  (program: string) =>
  (text: string | Uint8Array, ...flags: string[]): Buffer =>
    execFileSync(program, ['-c', ...flags], { input: text, maxBuffer: 2 ** 28 });

/** By extension. */
export const packers = { gz: (text: string) => gzipSync(text), zst: packer('zstd'), bz2: packer('bzip2') };
