import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { addTarget, importVirtualGraph, listJobs, listTargets } from '../../src/index.js';
import { readShardTable } from '../../src/writeback/shards/shard-table.js';
import { faultProxy } from '../stores/fault-proxy.js';
import { contents, leftovers, newGraph, people } from '../stores/people.js';
import { spawnCli } from '../support/cli.js';
import { sortedLines } from '../support/graphs.js';
import { scratch } from '../support/scratch.js';

/** Runs the stores a, b, c and so on for the enclosing `describe`. Gives a function that makes a target of some. */
export function useShards(starts: (() => Promise<object>)[]) {
  let stores = {};
  const open = [];
  beforeAll(async () => {
    stores = Object.fromEntries(await Promise.all(starts.map(async (start, at) => ['abcdef'[at], await start()])));
  });
  afterAll(() => Promise.all(Object.values(stores).map((store) => store.stop())));
  afterEach(() => Promise.all(open.splice(0).map((proxy) => proxy.close())));

  /** The target `big`, in a home of its own, with a fault proxy before each store. */
  return async (shards: string) => {
    const home = scratch()('home');
    const graph = newGraph();
    const proxies = {};
    for (const [name, store] of Object.entries(stores)) {
      proxies[name] = await faultProxy(store);
      open.push(proxies[name]);
      await addTarget(name, proxies[name].store.url, { home, retries: 0, ...store.connection });
    }
    await addTarget('big', undefined, { home, shards: [...shards] });
    const held = async (name: string, graphs = [graph]) => sortedLines(await contents(stores[name], ...graphs));
    const all = async (graphs = [graph]) =>
      (await Promise.all(Object.keys(stores).map((name) => held(name, graphs)))).flat().sort();
    const table = () => readShardTable('big', { home });

    return {
      ...{ home, graph, stores, proxies, held, all, table },
      lastJob: async () => (await listJobs({ home }))[0],
      summary: async () => (await listTargets({ home })).find(({ name }) => name === 'big'),
      /** Gives the quads that it sent. */
      async write(spec = {}, options = {}) {
        const { source, quads } = people({ rows: 60, ...spec }, options.namedGraph ?? graph);
        await importVirtualGraph('big', source, { home, namedGraph: graph, ...options });
        return sortedLines(quads);
      },
      /** Runs the CLI, and kills it when `store` is sent a request that matches, or has answered it. */
      async kill(args: string[], store: string, matches, when: 'decide' | 'answered' = 'decide') {
        const child = spawnCli(args, { env: { ...process.env, QUADRILLE_HOME: home } });
        const closed = once(child, 'close');
        proxies[store][when] = async (seen) => {
          if (!matches(seen)) return undefined;
          child.kill('SIGKILL');
          await closed;
          return 'drop';
        };
        expect(await closed).toEqual([null, 'SIGKILL']);
        proxies[store][when] = () => undefined;
      },
      /** The stores hold these quads and no others, each once and where the table says, and nothing is left over. */
      async expectSettled(quads: string[], graphs = [graph]) {
        const { layout, round } = await table();
        expect([round, layout.rebalance]).toEqual([undefined, undefined]);
        for (const name of Object.keys(stores)) {
          const nodes = layout.shards.find((shard) => shard.name === name)?.nodes ?? [];
          const own = quads.filter((quad) => nodes.some(([from, to]) => from <= nodeOf(quad) && nodeOf(quad) <= to));
          expect(await held(name, graphs), name).toEqual(own.toSorted());
          expect(await leftovers(stores[name]), name).toEqual([]);
        }
        expect(await all(graphs)).toEqual(quads.toSorted());
        const used = layout.shards.flatMap(({ holds }) => holds.map(({ snapshot }) => snapshot));
        expect(readdirSync(join(home, 'shards', 'big', 'snapshots')).sort()).toEqual(used.sort());
      },
    };
  };
}

const nodeOf = (quad: string) =>
  Number.parseInt(createHash('md5').update(quad.split(' ')[0]).digest('hex').slice(0, 3), 16);
