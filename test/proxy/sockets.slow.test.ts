import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { query } from '../../src/index.js';
import { cachedGraph } from '../caches/cached-graph.js';
import { oxigraph } from '../services/oxigraph.js';
import { available } from '../services/service.js';
import { useStore } from '../stores/use-store.js';
import { asOperator, serve } from './serve.js';

const table = '/proc/net/tcp';
const jobs = Number(process.env.PROXY_JOBS ?? 150);
const few = 8;

/** The connections to a port that their clients have not closed: established, or closed by the server alone. */
function socketsTo(url: string): number {
  const port = Number(new URL(url).port).toString(16).toUpperCase().padStart(4, '0');
  return readFileSync(table, 'utf8').match(new RegExp(`:\\w{4} \\w{8}:${port} (01|08) `, 'g'))?.length ?? 0;
}

describe.runIf(existsSync(table) && (await available(oxigraph)))('sockets to a store', () => {
  const store = useStore(oxigraph);

  it(`stay few over ${jobs} proxy jobs`, { timeout: 60_000 + jobs * 2000 }, async ({ annotate }) => {
    const { update } = await serve((await cachedGraph(store())).options);
    const counts = [];
    for (let job = 0; job < jobs; job++) {
      expect(await update('COPY <virtual://People> TO <urn:g>', asOperator)).toMatchObject({ status: 200 });
      counts.push(socketsTo(store().url));
      expect(counts.at(-1)).toBeLessThan(few);
    }
    const tenths = counts.filter((_, job) => (job + 1) % Math.ceil(jobs / 10) === 0);
    await annotate(`After each tenth: ${tenths.join(' ')}. At most: ${Math.max(...counts)}.`);
  });

  it('stay few over 300 library queries, and close when idle', async () => {
    const { options } = await cachedGraph(store());
    for (let asked = 0; asked < 300; asked++) {
      expect(await query('kg', 'ASK {}', options)).toEqual({ kind: 'boolean', value: true });
      expect(socketsTo(store().url)).toBeLessThan(few);
    }
    await vi.waitFor(() => expect(socketsTo(store().url)).toBe(0), 20_000);
  });
});
