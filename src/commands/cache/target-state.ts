import { readContents } from '../../writeback/embedded/contents.js';
import { onlyGraphs, quadCount } from '../../writeback/segments/segment-set.js';
import { totalOf } from '../../writeback/sizes.js';
import { readMarkers } from '../../writeback/store/bookkeeping.js';
import { countGraphs } from '../../writeback/store/graphs.js';
import { StoreClient } from '../../writeback/store/store-client.js';
import type { EmbeddedTarget, ShardedTarget, SparqlStore } from '../../writeback/target.js';

/** Where a graph can be kept up to date. A file cannot. */
export type LiveTarget = SparqlStore | EmbeddedTarget | ShardedTarget;

/** Asks a target about some of its graphs. */
export interface TargetState {
  /** Changes with each write of ours: a store's marker, or an embedded store's segments, which any write changes. */
  marker(): Promise<string>;
  /** Takes time in proportion to the graphs' size, on a store. */
  triples(): Promise<number>;
}

export function targetState(target: LiveTarget, graphs: readonly string[], signal: AbortSignal): TargetState {
  if (target.kind === 'sharded') {
    const shards = target.stores.map((store) => targetState(store, graphs, signal));
    return {
      marker: async () => (await Promise.all(shards.map((shard) => shard.marker()))).join(' '),
      triples: async () =>
        (await Promise.all(shards.map((shard) => shard.triples()))).reduce((sum, size) => sum + size),
    };
  }
  if (target.kind === 'store') {
    const client = new StoreClient(target, { signal });
    return {
      marker: async () => String(await readMarkers(client, graphs)),
      triples: async () => totalOf(await countGraphs(client, graphs)),
    };
  }
  const contents = async () => onlyGraphs(await readContents(target.folder), graphs);
  return {
    marker: async () => String((await contents()).segments.map(({ id }) => id)),
    triples: async () => quadCount(await contents()),
  };
}
