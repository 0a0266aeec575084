import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Settings } from './frame.js';
import { openSparkEngine } from './spark/open-spark-engine.js';

/** Runs a small job that also writes to the staging storage. Gives Spark's version. */
export async function testCompute(properties: Settings, options: { signal?: AbortSignal } = {}): Promise<string> {
  const spool = await mkdtemp(join(tmpdir(), 'quadrille-'));
  try {
    const engine = await openSparkEngine(properties, {
      name: `QuadrilleTest${Date.now()}`,
      id: basename(spool),
      compute: '',
      labels: {},
      spool,
      signal: options.signal ?? new AbortController().signal,
      onNotice: () => {},
    });
    try {
      await engine.store('probe', 'SELECT version() AS version');
      const [row] = await engine.query('SELECT version FROM probe');
      return `Spark ${row?.version?.split(' ')[0]}`;
    } finally {
      await engine.close();
    }
  } finally {
    await rm(spool, { recursive: true, force: true });
  }
}
