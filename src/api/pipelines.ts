import { rethrow } from '../errors/describe-error.js';
import type { JobResult } from '../jobs/job.js';
import type { PipeOptions } from '../options/graphs.js';
import { pipeOptions } from '../options/graphs.js';
import { either, text, texts } from '../options/value-rules.js';
import { checkArgument, checkOptions } from './check-options.js';

export type { PipeOptions };

/**
 * Runs an RDF pipeline, written in RDFpro's syntax as one text or as its words:
 * `pipe('@read in.nt.gz @smush @unique @write out.nt')`. Every input is read and checked before a target changes.
 */
export async function pipe(steps: string | readonly string[], options: PipeOptions = {}): Promise<JobResult> {
  checkArgument('steps', steps, either(text, texts));
  checkOptions(options, pipeOptions);
  return (await import('../commands/run-pipeline.js')).runPipeline(steps, options).catch(rethrow);
}
