import type { Prefixes } from '../rdf/vocabulary.js';
import type { ProxyJobs } from './proxy-jobs.js';
import type { ServedTargets } from './served-targets.js';

/** What every request to one proxy shares. */
export interface ProxyContext {
  readonly home: string;
  readonly token: string;
  readonly loopback: boolean;
  readonly maxBodyBytes: number;
  /** From `--prefixes`. */
  readonly prefixes: Prefixes;
  readonly targets: ServedTargets;
  readonly jobs: ProxyJobs;
  readonly memoryLimit?: string;
  readonly workDir?: string;
}
