import { replacing } from './graphs.js';
import type { JobOptions } from './jobs.js';
import { job } from './jobs.js';
import { type OptionsOf, option } from './schema.js';
import { texts } from './value-rules.js';

export const workflowOptions = {
  /** Steps to run again though their inputs have not changed. */
  redo: option(texts, '--redo <steps>', 'run these steps again though their inputs are the same'),
  /** As if every `load` had `allow-shrink`, for this run. */
  allowShrink: replacing.allowShrink,
  ...job,
};

export interface WorkflowOptions extends JobOptions, OptionsOf<typeof workflowOptions> {}
