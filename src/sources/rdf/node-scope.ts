import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import type { RdfFile } from './rdf-file.js';

/** Digits that keep a file's blank nodes from those of other files, in every job. A stream is known by its bytes. */
export async function nodeScope({ origin, path }: RdfFile): Promise<string> {
  const hash = createHash('sha1');
  for await (const chunk of origin === undefined ? createReadStream(path) : [origin]) hash.update(chunk);
  return hash.digest('hex').slice(0, 16);
}
