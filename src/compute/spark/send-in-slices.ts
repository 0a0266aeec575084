import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ClusterEngine } from '../cluster-engine.js';
import { sqlFrame } from '../frame.js';
import { isParquet } from './copy-parquet.js';

/** Takes the client's Parquet files to the executors with no storage between them, one file to a request. */
export async function sendInSlices(engine: ClusterEngine, folder: string, name: string, schema: string): Promise<void> {
  const parts: string[] = [];
  for (const file of (await readdir(folder)).filter(isParquet)) {
    const part = `${name}_part${parts.length}`;
    await engine.storeFrame(part, { kind: 'text', content: await readFile(join(folder, file), 'base64') });
    parts.push(`SELECT * FROM ${part}`);
  }
  await engine.storeFrame(name, {
    kind: 'python',
    input: sqlFrame(parts.join(' UNION ALL ')),
    function: 'unpack',
    columns: ['content'],
    schema,
  });
}
