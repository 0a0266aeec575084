import type { Reject } from '../errors/reject.js';
import type { HomeOption } from '../files/home.js';
import type { Turn } from '../files/lock.js';

export type JobEvent =
  | { readonly kind: 'started'; readonly job: string }
  /** `fraction`, from 0 to 1, is given where it is known. */
  | { readonly kind: 'phase'; readonly phase: string; readonly fraction?: number }
  | {
      readonly kind: 'partition';
      readonly run: string;
      readonly partition: number;
      readonly partitions: number;
      readonly rows: number;
      readonly done: boolean;
    }
  | { readonly kind: 'run'; readonly run: RunResult }
  /** `sample` holds the first few; `file` holds them all. */
  | { readonly kind: 'rejects'; readonly skipped: number; readonly sample: readonly Reject[]; readonly file: string }
  | { readonly kind: 'notice'; readonly message: string };

/** What every operation that runs as a job accepts. */
export interface JobOptions extends HomeOption {
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: JobEvent) => void;
  /** The engine's memory, such as `512MB`. Past it, work spills to disk. */
  readonly memoryLimit?: string;
  /** Where spools and spilled data go. Default: under `home`. */
  readonly workDir?: string;
}

/** The rows of a mapping that gave less than all their triples. None counts twice. */
export interface RowsLeftOut {
  /** Malformed, or with a value that is a data error. */
  readonly rejected: number;
  /** Dropped by a FILTER. */
  readonly filtered: number;
  /** They gave no triple, since every subject was unbound. */
  readonly noSubject: number;
}

/** A workflow's step, and a journal of release 0.1.0, have no counts of rows left out. */
export interface RunResult extends Partial<RowsLeftOut> {
  readonly mapping: string;
  /** All that were read, malformed records too. */
  readonly rows: number;
  /** A triple that several mappings give counts for the first. */
  readonly triples: number;
  readonly skipped: number;
  readonly partitions: number;
}

export interface JobResult {
  readonly job: string;
  readonly rows: number;
  readonly triples: number;
  readonly skipped: number;
  readonly seconds: number;
  readonly runs: readonly RunResult[];
  /** The file of skipped values, if there were any. */
  readonly rejects?: string;
  /** For a replace in a store: how many triples its graphs held before. */
  readonly held?: number;
  /** For a replace: how many triples were there before and are no longer, or null where that cannot be known. */
  readonly removed?: number | null;
  /** What the job had to tell, such as a choice that it settled or a line that it left out. */
  readonly notices: readonly string[];
}

export type JobCounts = Omit<JobResult, 'job' | 'seconds' | 'notices'>;

/** What `job resume` needs to finish a job, as JSON with no secret in it. `kind` names its resumer. */
export interface ResumePoint {
  readonly kind: string;
  /** The job cannot be resumed, and the point only tells what to clean up. */
  readonly discardOnly?: boolean;
  /** Outside its spool, the job has nothing to clean up. */
  readonly leavesNothing?: boolean;
}

/** A running job, as its steps see it. */
export interface Job {
  readonly name: string;
  readonly home: string;
  /** Lasts as long as the job's journal does. */
  readonly folder: string;
  /** Scratch and snapshots. Removed when the job ends, unless it can be resumed. */
  readonly spool: string;
  /** Of the job's own lock. A lock taken within it lets the job commit nothing once it has been given up for dead. */
  readonly turn: Turn;
  readonly memoryLimit?: string;
  readonly signal: AbortSignal;
  /** Tells the caller and the journal. */
  emit(event: JobEvent): void;
  /**
   * Saves the point from which the job can be resumed, or forgets it. A job that fails or dies with one keeps its
   * spool. A job that is cancelled with one has it discarded.
   */
  remember<Point extends ResumePoint>(point: Point | undefined): Promise<void>;
}
