/** One data error: a value that cannot become its term, or a malformed record. */
export interface Reject {
  readonly mapping?: string;
  readonly file?: string;
  /** The data record's number in its file or query, from 1. */
  readonly row?: number;
  readonly line?: number;
  /** The row's first subject, which finds a database row better than its number does. */
  readonly subject?: string;
  readonly column?: string;
  readonly value: string;
  /** Completes a sentence that starts with the value: `is not an xsd:integer`. */
  readonly reason: string;
}

/** Fails the job under `--on-error fail` and past `--max-errors`; otherwise counts and saves them. */
export type RejectSink = (rejects: readonly Reject[]) => Promise<void>;
