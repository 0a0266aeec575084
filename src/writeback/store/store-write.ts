import { createHash, randomBytes } from 'node:crypto';
import type { LocalEngine } from '../../compute/compute.js';
import type { Engine } from '../../compute/engine.js';
import type { StagingPost } from '../../compute/executors.js';
import type { QuadSummary, Quads } from '../../relation/quads/quads.js';
import type { Snapshot } from '../../snapshot/snapshot.js';
import type { Removal } from '../removal.js';
import type { Delta, Write } from '../write.js';
import type { StoreClient } from './store-client.js';

export type WayName = 'request' | 'transaction' | 'staged' | 'batches';

/** All that one write to a store must remember to be resumed or discarded. It is JSON, and holds no secret. */
export interface WriteState {
  /** Becomes the marker of its graphs. Starts with the time at which it was made. */
  readonly id: string;
  readonly write: Write;
  /** The hash of `write.owner` that the store keeps. */
  readonly owner: string;
  /** The size of each graph that it writes. */
  readonly summary: QuadSummary;
  /** The graphs that it has claimed, or is about to. */
  readonly claimed?: readonly string[];
  /** The markers that they had then. Any other is a later write's. */
  readonly seen?: readonly string[];
  readonly way?: WayName;
  /** Of the graphs claimed, those that held triples before. */
  readonly filled?: readonly string[];
  /** Of a replace: what they held then. */
  readonly removal?: Required<Removal>;
  /** Part of the staging graphs' names. It goes up whenever staging starts afresh. */
  readonly attempt: number;
  /** Where it is set, each of so many slices of the one graph has a staging graph of its own. */
  readonly parts?: number;
  /** How many slices the store has acknowledged, once it has the quads with blank nodes. */
  readonly sent?: number;
  readonly staged?: boolean;
  readonly transaction?: string;
  /** A request that changes the target may have left. */
  readonly touched?: boolean;
  /** The sizes that the store showed afterwards. */
  readonly confirmed?: Readonly<Record<string, number>>;
}

/** Quads on a cluster, whose executors post those with no blank node. */
export interface RemoteQuads {
  readonly engine: Engine;
  readonly quads: Quads;
  /** Where they cannot, gives a snapshot of all the quads on the client, to be sent from there. */
  post(posts: readonly StagingPost[]): Promise<Snapshot | undefined>;
}

export interface Payload {
  /** The graphs as they are to be. With `remote`, only their quads with blank nodes. */
  readonly snapshot: Snapshot;
  readonly remote?: RemoteQuads;
  readonly delta?: Delta;
  /** Rules out the ways that do their work in the swap, for a caller that stages several stores before any swap. */
  readonly stageFirst?: boolean;
  /** The caller has applied `refuseShrink`, as it must with a `delta`, so the old graphs need no count. */
  readonly judged?: boolean;
}

/** What it takes to end a write, with no quads at hand. */
export interface Ledger {
  readonly client: StoreClient;
  state: WriteState;
  /** Has the state on disk before it returns. */
  persist(state: WriteState): Promise<void>;
  notice(message: string): void;
}

/** One write to one store, as its steps see it. */
export interface StoreWrite extends Ledger, Payload {
  readonly engine: LocalEngine;
  /** The state comes from an earlier run, so a write that has finished since then wins. */
  readonly resumed: boolean;
  progress(phase: string, fraction?: number): void;
}

export function newWriteState(write: Write, { quads, blankQuads, graphs }: QuadSummary): WriteState {
  return {
    id: `${Date.now()}-${randomBytes(8).toString('hex')}`,
    write,
    owner: createHash('sha256').update(write.owner).digest('hex').slice(0, 32),
    summary: { quads, blankQuads, graphs },
    attempt: 0,
  };
}

export function save(ledger: Ledger, change: Partial<WriteState>): Promise<void> {
  ledger.state = { ...ledger.state, ...change };
  return ledger.persist(ledger.state);
}

export const writtenGraphs = ({ summary }: WriteState): string[] => Object.keys(summary.graphs);

/** The graphs that have triples to lose. */
export const clearedGraphs = ({ write, filled = [] }: WriteState): readonly string[] =>
  write.mode === 'replace' ? filled : [];

/** The graph that a write has claimed, if it is the only one. */
export const soleGraph = ({ claimed = [] }: WriteState): string | undefined =>
  claimed.length === 1 ? claimed[0] : undefined;

/** The written graphs that end up with this write's triples and no others. */
export function wholeGraphs(state: WriteState): string[] {
  const shared = new Set(state.write.mode === 'add' ? state.filled : []);
  return writtenGraphs(state).filter((graph) => !shared.has(graph));
}
