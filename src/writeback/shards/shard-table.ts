import { join } from 'node:path';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { type HomeOption, homeFolder } from '../../files/home.js';
import type { Turn } from '../../files/lock.js';
import { readVersioned } from '../../files/read-versioned.js';
import type { RowsByGraph } from '../mapping-rows.js';
import type { StoreEntry } from '../store/delivery/store-point.js';
import type { Shard } from './holdings.js';

const shardTableVersion = 1;

/** Where each subject belongs, and what each store holds. */
export interface Layout {
  readonly shards: readonly Shard[];
  /** By graph: the `Write.owner` whose next replace may clear it. The stores cannot tell, since each sees a part. */
  readonly owners: Readonly<Record<string, string>>;
  readonly rows?: RowsByGraph;
  /** Until a rebalance has deleted what it copied. */
  readonly rebalance?: { readonly from: readonly Shard[]; readonly copied: boolean };
}

/** Its folders are among the target's snapshots. */
export interface ShardWrite extends StoreEntry {
  readonly delta?: { readonly additions: string; readonly removals: string; readonly marker: string };
}

/** A write to each of several stores. All are staged before any is swapped. */
export interface Round {
  readonly id: string;
  /** The job that began it. */
  readonly job: string;
  /** A rebalance is a round that copies and one that deletes, or else one that rebuilds. */
  readonly purpose: 'write' | 'copy' | 'delete' | 'rebuild';
  readonly writes: readonly ShardWrite[];
  /** Becomes the layout once every store is staged. From then on the round can only be finished. */
  readonly next?: Layout;
}

/** One file, so the layout and the round in progress always agree. */
export interface ShardTable {
  readonly layout: Layout;
  readonly round?: Round;
  /** The latest rounds that were finished, by which a resumed job learns that another did its work. */
  readonly finished: readonly string[];
}

export const shardFolder = (name: string, options: HomeOption): string => join(homeFolder(options), 'shards', name);

export const tableLock = (name: string, options: HomeOption): string =>
  join(homeFolder(options), 'locks', 'shards', name);

const tableFile = (name: string, options: HomeOption): string => join(shardFolder(name, options), 'table.json');

export async function readShardTable(name: string, options: HomeOption): Promise<ShardTable> {
  const file = tableFile(name, options);
  const table = await readVersioned<ShardTable & { version: number }>(
    file,
    shardTableVersion,
    ({ layout, finished }) => Array.isArray(layout?.shards) && Array.isArray(finished),
  );
  if (table) return table;
  throw new QuadrilleError('no-shard-table', `The sharded target "${name}" has no table.`, {
    place: { file },
    hint: `Restore its folder from a backup, or run: quadrille target remove --force ${name}`,
  });
}

export const writeShardTable = (turn: Turn, name: string, table: ShardTable, options: HomeOption): Promise<void> =>
  turn.write(tableFile(name, options), { version: shardTableVersion, ...table });

export const isRebalancing = ({ layout, round }: ShardTable): boolean =>
  layout.rebalance !== undefined || (round !== undefined && round.purpose !== 'write');

/** The shards that it has, or is on its way to. */
export const intendedShards = ({ layout, round }: ShardTable): string[] =>
  (round?.next ?? layout).shards.map(({ name }) => name);

/** Also those that are joining or leaving. */
export const involvedShards = ({ layout, round }: ShardTable): Shard[] =>
  [layout, round?.next].flatMap((one) => [...(one?.shards ?? []), ...(one?.rebalance?.from ?? [])]);

export const rebalancingError = (name: string): QuadrilleError =>
  new QuadrilleError('rebalancing', `A rebalance of "${name}" has not finished.`, {
    hint: `To finish it, run: quadrille target rebalance ${name}`,
  });
