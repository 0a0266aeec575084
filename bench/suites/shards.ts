import { oxigraph } from '../../test/services/oxigraph.js';
import { available } from '../../test/services/service.js';
import type { RunningStore } from '../../test/services/store.js';
import { workloadFiles } from '../csv/workload-files.js';
import { type Contender, compare } from '../harness/compare.js';
import { quadrille } from '../harness/quadrille.js';
import type { Suite } from '../harness/suite.js';
import { type Timing, timeProcess } from '../harness/time-process.js';
import { throttle } from '../shards/throttle.js';
import { countTriples } from '../stores/store-commands.js';

const graph = 'http://example.com/bench';
/** Triples a second, for each store. At the slow rate the stores are the limit; at the fast one, start-up and the swap show. */
const rates = { slow: 1_000, fast: 10_000 };

const run = (...args: string[]): Promise<Timing> => timeProcess([...quadrille, ...args]);
const total = (sizes: readonly number[]): number => sizes.reduce((sum, size) => sum + size, 0);
const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

let registered = 0;

/** Registers new Oxigraph servers, behind throttles if there is a rate. `sizes` asks the servers themselves. */
async function withStores<Result>(
  count: number,
  rate: number | undefined,
  use: (names: string[], sizes: () => Promise<number[]>) => Promise<Result>,
): Promise<Result> {
  const stores: RunningStore[] = await Promise.all(Array.from({ length: count }, () => oxigraph.start()));
  const fronts = rate ? await Promise.all(stores.map(({ url }) => throttle(url, rate))) : stores;
  try {
    const names = stores.map(() => `store${++registered}`);
    await Promise.all(fronts.map(({ url }, at) => run('target', 'add', names[at] as string, url)));
    return await use(names, () => Promise.all(stores.map((store) => countTriples(store, graph))));
  } finally {
    await Promise.all([...new Set([...fronts, ...stores])].map((server) => server.stop()));
  }
}

async function shardedOver(names: readonly string[]): Promise<string> {
  const name = `sharded${++registered}`;
  await run('target', 'add', name, '--shards', String(names));
  return name;
}

/** A whole import into four throttled shards against one into a throttled store, and a rebalance from three to four. */
export const suite: Suite = async (options) => {
  if (!(await available(oxigraph))) return;
  const { csv, sms } = await workloadFiles('typed', Math.max(100, Math.round(6_060 * options.scale)));
  const importInto = (target: string): Promise<Timing> => run('virtual', 'import', target, '-g', graph, sms, csv);

  for (const [title, rate] of Object.entries(rates).filter(([name]) => options.wants(name))) {
    const contender = (name: string, count: number): Contender => ({
      name,
      run: () =>
        withStores(count, rate, async (names, sizes) => ({
          ...(await importInto(count === 1 ? String(names) : await shardedOver(names))),
          triples: total(await sizes()),
        })),
    });
    const contenders = [contender('Four shards', 4), contender('One store', 1)];
    await compare(`${title}: ${rate} triples a second a store`, contenders, { ...options, warmUp: false });
  }

  if (!options.wants('rebalance')) return;
  await withStores(4, undefined, async (names, sizes) => {
    const target = await shardedOver(names.slice(0, 3));
    await importInto(target);
    const before = await sizes();
    const { seconds } = await run('target', 'rebalance', target, '--shards', String(names));
    const after = await sizes();
    if (total(after) !== total(before)) throw new Error(`The rebalance made ${after} triples of ${before}.`);
    const moved = total(after.map((size, at) => Math.max(0, size - (before[at] as number))));
    console.log(`\nrebalance: ${before.join(', ')} triples became ${after.join(', ')} in ${seconds.toFixed(2)} s`);
    console.log(
      `Moved ${percent(moved / total(after))}. The largest is ${percent((4 * Math.max(...after)) / total(after) - 1)} over the mean.`,
    );
  });
};
