import type { WorkflowOptions, WorkflowResult } from '../workflow/run-workflow.js';

export type { StepResult, WorkflowOptions, WorkflowResult } from '../workflow/run-workflow.js';
export type { ModuleStep, ModuleStepArguments } from '../workflow/steps/module.js';

/** Checks a workflow file, then runs its steps. What is finished, and whose inputs have not changed, is skipped. */
export async function runWorkflow(file: string, options: WorkflowOptions = {}): Promise<WorkflowResult> {
  return (await import('../workflow/run-workflow.js')).runWorkflow(file, options);
}

/** Makes the checks that a run starts with, and gives the names of the steps. */
export async function checkWorkflow(file: string, options: WorkflowOptions = {}): Promise<string[]> {
  const { steps } = await (await import('../workflow/run-workflow.js')).checkWorkflowFile(file, options);
  return steps.map(({ name }) => name);
}
