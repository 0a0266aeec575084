import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { constants, createGunzip } from 'node:zlib';
import type { Codec } from './codec.js';

export const gzip: Codec = {
  decode({ path, size }, bytes) {
    const chunkSize = Math.max(constants.Z_MIN_CHUNK, Math.min(bytes, size * 20));
    return pipeline(createReadStream(path), createGunzip({ chunkSize }), () => {});
  },
};
