import type { RequestOptions } from './connection.js';
import { acting, credentials, requests } from './connection.js';
import type { JobEvent } from './job-event.js';
import { noFlag, type OptionsOf, option, reworded } from './schema.js';
import { callback, flag, signal, text, wholeFrom } from './value-rules.js';

export const home = {
  /** Where state lives. Default: `$QUADRILLE_HOME`, else the platform's data folder. */
  home: option(text),
};

export const cancellable = { ...home, signal: option(signal) };

export const engine = {
  /** The engine's memory, such as `512MB`. Past it, work spills to disk. */
  memoryLimit: option(
    text,
    '--memory-limit <size>',
    'spill to disk past this much memory (default: half of the machine)',
  ),
  /** Where spools and spilled data go. Default: under `home`. */
  workDir: option(text, '--work-dir <dir>', 'where spools and spilled data go'),
};

export const job = { ...cancellable, ...engine, onEvent: option(callback<JobEvent>()) };

/** What every operation that runs as a job accepts. */
export interface JobOptions extends OptionsOf<typeof job> {}

/** For a command that does too little to need the engine's flags. */
export const smallJob = reworded(job, { memoryLimit: noFlag, workDir: noFlag });

const reaching = { ...credentials, ...reworded(acting, { runAs: noFlag }), ...requests };

export const listJobsOptions = {
  ...home,
  limit: option(wholeFrom(0), '--limit <count>', 'only so many', { notation: 'count' }),
};

export const resumeOptions = {
  ...reaching,
  /** Let the job's replace shrink its graphs, as if it had been started so. */
  allowShrink: option(flag, '--allow-shrink', 'let its replace leave under half, or a mapping give no rows'),
  ...reworded(job, { memoryLimit: { help: 'spill to disk past this much memory' }, workDir: noFlag }),
};

export interface ResumeOptions extends RequestOptions, OptionsOf<typeof resumeOptions> {}

export const cancelOptions = { ...reaching, ...smallJob };

export const pruneOptions = { ...home, all: option(flag, '-a, --all', 'also give up the jobs that could be resumed') };
