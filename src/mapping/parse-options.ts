import type { Prefixes } from '../rdf/vocabulary.js';

export interface ParseOptions {
  /** Named in errors. RML's paths are relative to it. */
  readonly file?: string;
  /** `sms`, `sms2`, `sms1` (or `stardog`), `r2rml` or `rml`, in either letter case. Default: told from the text. */
  readonly format?: string;
  /** For names that the mapping does not declare. They win over Stardog's defaults. */
  readonly prefixes?: Prefixes;
  readonly base?: string;
  /** The job has input files and no database. */
  readonly readsFiles?: boolean;
}
