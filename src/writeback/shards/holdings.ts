import type { SegmentSet } from '../segments/segment-set.js';
import { quadCount } from '../segments/segment-set.js';
import type { Sizes } from '../sizes.js';
import type { Assignment } from './assign-nodes.js';

/** A segment that a store was sent and still holds, as the table keeps it. */
export interface Holding {
  /** A folder among the target's snapshots. */
  readonly snapshot: string;
  /** Its other graphs have been replaced since. */
  readonly graphs: Sizes;
}

export interface Shard extends Assignment {
  readonly holds: readonly Holding[];
}

/** What these shards hold between them. `folder` is that of the target's snapshots. */
export const heldBy = (folder: string, ...shards: readonly Shard[]): SegmentSet => ({
  folder,
  segments: shards.flatMap(({ holds }) => holds.map(({ snapshot, graphs }) => ({ id: snapshot, graphs }))),
});

export const holdingsOf = ({ segments }: SegmentSet): Holding[] =>
  segments.map(({ id, graphs }) => ({ snapshot: id, graphs }));

export const heldTriples = (...shards: readonly Shard[]): number => quadCount(heldBy('', ...shards));
