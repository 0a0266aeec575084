import { rethrow } from '../errors/describe-error.js';
import { text } from '../options/value-rules.js';
import type { WorkflowOptions } from '../options/workflows.js';
import { workflowOptions } from '../options/workflows.js';
import type { WorkflowResult } from '../workflow/run-workflow.js';
import { checkArgument, checkOptions } from './check-options.js';

export type { WorkflowOptions } from '../options/workflows.js';
export type { StepResult, WorkflowResult } from '../workflow/run-workflow.js';
export type { ModuleStep, ModuleStepArguments } from '../workflow/steps/module.js';

/** Checks a workflow file, then runs its steps. What is finished, and whose inputs have not changed, is skipped. */
export async function runWorkflow(file: string, options: WorkflowOptions = {}): Promise<WorkflowResult> {
  checkArgument('file', file, text);
  checkOptions(options, workflowOptions);
  return (await import('../workflow/run-workflow.js')).runWorkflow(file, options).catch(rethrow);
}

/** Makes the checks that a run starts with, and gives the names of the steps. */
export async function checkWorkflow(file: string, options: WorkflowOptions = {}): Promise<string[]> {
  checkArgument('file', file, text);
  checkOptions(options, workflowOptions);
  const { steps } = await (await import('../workflow/run-workflow.js')).checkWorkflowFile(file, options).catch(rethrow);
  return steps.map(({ name }) => name);
}
