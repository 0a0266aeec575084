import type { Command } from 'commander';
import { checkWorkflow, runWorkflow, type StepResult } from '../src/index.js';
import { workflowOptions } from '../src/options/workflows.js';
import { addFlags, addJsonFlag, type Flags, readFlags } from './flags.js';
import { print } from './print.js';
import { counted, printResult } from './print-result.js';
import { watchJob } from './watch-job.js';

export function addRunCommand(program: Command): void {
  const command = program
    .command('run')
    .description('run a saved workflow, skipping what is finished')
    .argument('<workflow.yaml>');
  addFlags(command, workflowOptions, {
    allowShrink: () => command.option('--dry-run', 'check the workflow, and run nothing'),
    workDir: addJsonFlag,
  });
  command.action(async (file: string, flags: Flags) => {
    const options = await readFlags(workflowOptions, flags);
    if (flags.dryRun) {
      const steps = await checkWorkflow(file, options);
      print(flags.json ? JSON.stringify({ steps }) : `The workflow can run: ${steps.join(', ')}.`);
      return;
    }
    const result = await watchJob(options, (job) => runWorkflow(file, job));
    if (!flags.json) for (const step of result.runs) console.error(describeStep(step));
    printResult(flags, result);
  });
}

function describeStep({ mapping, triples, partitions, reused }: StepResult): string {
  const work = reused === partitions ? 'up to date' : `${partitions - reused} of ${partitions} parts made`;
  return `${mapping}: ${work}${triples > 0 ? `, ${counted(triples, 'triple')}` : ''}`;
}
