import type { PipeOptions } from '../commands/run-pipeline.js';
import { rethrow } from '../errors/describe-error.js';
import type { JobResult } from '../jobs/job.js';
import { checkArgument, checkOptions } from './check-options.js';
import * as groups from './option-groups.js';
import { either, flag, nonBlank, text, texts, textsByName } from './value-rules.js';

export type { PipeOptions };

/**
 * Runs an RDF pipeline, written in RDFpro's syntax as one text or as its words:
 * `pipe('@read in.nt.gz @smush @unique @write out.nt')`. Every input is read and checked before a target changes.
 */
export async function pipe(steps: string | readonly string[], options: PipeOptions = {}): Promise<JobResult> {
  checkArgument('steps', steps, either(text, texts));
  checkOptions(options, {
    ...groups.job,
    ...groups.connection,
    ...groups.errorPolicy,
    ...groups.replacing,
    owner: nonBlank,
    ...groups.mapping,
    base: text,
    prefixes: textsByName,
    skolemize: flag,
  });
  return (await import('../commands/run-pipeline.js')).runPipeline(steps, options).catch(rethrow);
}
