import { type Command, InvalidArgumentError, Option } from 'commander';
import type { JobOptions, JobResult } from '../src/index.js';
import { showProgress } from './progress.js';

export interface JobFlags {
  readonly memoryLimit?: string;
  readonly workDir?: string;
  readonly json?: boolean;
}

export function addJobFlags(command: Command): Command {
  return command
    .option('--memory-limit <size>', 'spill to disk past this much memory (default: half of the machine)')
    .option('--work-dir <dir>', 'where spools and spilled data go')
    .option('--json', 'print the result as JSON');
}

/** The flags of the library's `ErrorPolicy`. */
export function addErrorFlags(command: Command): Command {
  return command
    .addOption(new Option('--on-error <policy>', 'what a data error does (default: fail)').choices(['fail', 'skip']))
    .option('--max-errors <count>', 'skip data errors, and fail past this many', wholeNumber(0))
    .option('--rejects <file>', "where skipped values go, as .jsonl or .csv (default: the job's folder)");
}

export const wholeNumber =
  (least: number) =>
  (text: string): number => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least}.`);
  };

/** Runs a job with progress on standard error, and cancels it on Ctrl-C. A second Ctrl-C ends the process. */
export async function watchJob<Result>(
  flags: JobFlags,
  work: (options: JobOptions) => Promise<Result>,
): Promise<Result> {
  const cancel = new AbortController();
  const abort = (): void => cancel.abort();
  process.once('SIGINT', abort).once('SIGTERM', abort);
  try {
    const { memoryLimit, workDir } = flags;
    return await showProgress((onEvent) => work({ memoryLimit, workDir, onEvent, signal: cancel.signal }));
  } finally {
    process.off('SIGINT', abort).off('SIGTERM', abort);
  }
}

/** Not `toLocaleString`, whose first call takes longer than a small import's SQL. */
export const grouped = (count: number): string => String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');

/** With `outputIsData`, standard output holds quads, so even JSON goes to standard error. */
export function printResult(flags: JobFlags, result: JobResult, outputIsData = false): void {
  const { rows, triples, skipped, seconds, rejects } = result;
  if (flags.json) (outputIsData ? console.error : console.log)(JSON.stringify(result));
  else {
    const from = rows > 0 ? ` from ${grouped(rows)} rows` : '';
    console.error(`${grouped(triples)} triples${from} in ${seconds.toFixed(2)} s (${grouped(triples / seconds)}/s)`);
  }
  if (skipped > 0) console.error(`Skipped ${grouped(skipped)} bad values or records. They are in ${rejects}`);
}
