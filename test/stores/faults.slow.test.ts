import { afterAll, describe, expect, it } from 'vitest';
import { importVirtualGraph, listJobs, resumeJob } from '../../src/index.js';
import { fuseki } from '../services/fuseki.js';
import { oxigraph } from '../services/oxigraph.js';
import { available } from '../services/service.js';
import { expectSameGraph } from '../support/graphs.js';
import { scratch } from '../support/scratch.js';
import { faultProxy, isSwap } from './fault-proxy.js';
import { rounds } from './fault-rounds.js';
import { openRound } from './fault-run.js';
import { contents, newGraph, people } from './people.js';
import { useStore } from './use-store.js';

/** For a longer run: QUADRILLE_FAULT_SEEDS=1-200. */
const [firstSeed, lastSeed] = (process.env.QUADRILLE_FAULT_SEEDS ?? '1-6').split('-').map(Number);
const seeds = Array.from({ length: lastSeed - firstSeed + 1 }, (_, at) => firstSeed + at);

for (const service of [oxigraph, fuseki]) {
  describe.runIf(await available(service))(`${service.name} behind a faulty proxy, with the job killed`, () => {
    const store = useStore(service);
    const second = useStore(service);
    const tally = {};
    afterAll(() => console.log(service.name, JSON.stringify(tally)));
    it('keeps the old graph when a swap is cut between two of its operations', async () => {
      const namedGraph = newGraph();
      const before = people({}, namedGraph);
      await importVirtualGraph(store().url, before.files, { namedGraph });
      const proxy = await faultProxy(store());
      proxy.decide = (seen) => (isSwap(seen) ? 'cut' : undefined);
      const options = { batchBytes: 8000, retries: 1, home: scratch()('home') };
      const { files } = people({ version: 'v2' }, namedGraph);
      await expect(
        importVirtualGraph(proxy.store.url, files, { ...options, namedGraph, removeAll: true }),
      ).rejects.toMatchObject({ code: 'store-unreachable', hint: expect.stringContaining('job resume') });
      expectSameGraph(await contents(store(), namedGraph), before.quads);
      proxy.decide = () => undefined;
      await resumeJob((await listJobs({ home: options.home }))[0].name, options).finally(proxy.close);
    });
    for (const seed of seeds) {
      const { name, stores, play } = rounds[seed % rounds.length];
      it(`shows the old graph or the new during ${name}, and ends with the new (seed ${seed})`, async () =>
        play(await openRound([store(), second()].slice(0, stores), seed, tally)));
    }
  });
}
