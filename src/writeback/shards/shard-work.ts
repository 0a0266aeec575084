import type { LocalEngine } from '../../compute/compute.js';
import type { Job } from '../../jobs/job.js';
import type { ConnectionOptions } from '../../options/connection.js';
import type { HeldTable } from './hold-table.js';

/** A job at work on a sharded target. */
export interface ShardWork {
  readonly job: Job;
  readonly engine: LocalEngine;
  readonly held: HeldTable;
  readonly connection: ConnectionOptions;
}
