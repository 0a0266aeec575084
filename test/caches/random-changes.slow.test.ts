import { describe, expect, it } from 'vitest';
import { cacheStatus } from '../../src/index.js';
import { useServer } from '../databases/load.js';
import { fuseki } from '../services/fuseki.js';
import { oxigraph } from '../services/oxigraph.js';
import { postgres } from '../services/postgres.js';
import { available } from '../services/service.js';
import { useStore } from '../stores/use-store.js';
import { cachedItems, randomRounds } from './random-changes.js';

const rounds = Number(process.env.QUADRILLE_REFRESH_ROUNDS ?? 15);
const seed = Number(process.env.QUADRILLE_SEED ?? 6);

describe.runIf(await available(postgres))(
  'after random changes in PostgreSQL, a refresh equals a fresh import',
  async () => {
    const server = useServer(postgres);

    async function check(store) {
      const cached = await cachedItems(server, store);
      await cached.create({ partitionColumn: 'id', partitions: 2 });
      const outcomes = [];
      for (const round of randomRounds(seed, rounds)) {
        await cached.database.run(round);
        const { mode, reason, runs } = await cached.refresh();
        outcomes.push(reason ?? mode);
        expect(runs[0].partitions).toBe(2);
        await cached.expectFresh();
      }
      // A wrong difference would be caught by its count and mended by a replace, which must not hide it here.
      expect(outcomes.filter((outcome) => outcome.includes('no longer holds'))).toEqual([]);
      expect((await cacheStatus([], cached.options))[0].lastError).toBeUndefined();
      return outcomes;
    }

    it('in an embedded store', () => check(undefined));

    for (const service of [oxigraph, fuseki]) {
      describe.runIf(await available(service))(service.name, () => {
        const store = useStore(service);
        it('mostly by difference', async () => {
          expect((await check(store())).filter((outcome) => outcome === 'delta').length).toBeGreaterThan(rounds / 2);
        });
      });
    }
  },
);
