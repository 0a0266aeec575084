import { createReadStream } from 'node:fs';
import { PassThrough, pipeline } from 'node:stream';
import unbzip2 from 'unbzip2-stream';
import type { Codec } from './codec.js';

export const bzip2: Codec = {
  decode: ({ path }) => pipeline(createReadStream(path), unbzip2(), new PassThrough(), () => {}),
};
