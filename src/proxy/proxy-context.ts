import type { Prefixes } from '../rdf/vocabulary.js';
import type { ProxyJobs } from './proxy-jobs.js';
import type { Room } from './room.js';
import type { ServedTargets } from './served-targets.js';

/** What every request to one proxy shares. */
export interface ProxyContext {
  readonly home: string;
  readonly token: string;
  readonly loopback: boolean;
  readonly maxBodyBytes: number;
  readonly queryTimeoutMs?: number;
  /** The bytes of the large bodies that are in memory. */
  readonly bodies: (key: string) => Room;
  /** The queries that run on embedded stores. Each holds an engine and the quads that it can touch. */
  readonly readers: Room;
  /** The update that runs on each embedded store, by its name. It may wait for a job, so it takes no reader's place. */
  readonly writers: (name: string) => Room;
  /** From `--prefixes`. */
  readonly prefixes: Prefixes;
  readonly targets: ServedTargets;
  readonly jobs: ProxyJobs;
  readonly memoryLimit?: string;
  readonly workDir?: string;
}
