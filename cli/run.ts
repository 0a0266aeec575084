import type { Command } from 'commander';
import { checkWorkflow, runWorkflow, type StepResult, type WorkflowOptions } from '../src/index.js';
import { list } from './flag-values.js';
import { addJobFlags } from './job-flags.js';
import { print } from './print.js';
import { counted, printResult } from './print-result.js';
import { type Flags, readFlags } from './read-flags.js';
import { watchJob } from './watch-job.js';

export function addRunCommand(program: Command): void {
  const command = program
    .command('run')
    .description('run a saved workflow, skipping what is finished')
    .argument('<workflow.yaml>')
    .option('--redo <steps>', 'run these steps again though their inputs are the same', list)
    .option('--allow-shrink', 'let a replace leave under half, or a mapping give no rows')
    .option('--dry-run', 'check the workflow, and run nothing');
  addJobFlags(command).action(async (file: string, flags: Flags<WorkflowOptions>) => {
    if (flags.dryRun) {
      const steps = await checkWorkflow(file, await readFlags(flags));
      print(flags.json ? JSON.stringify({ steps }) : `The workflow can run: ${steps.join(', ')}.`);
      return;
    }
    const result = await watchJob(await readFlags(flags), (job) => runWorkflow(file, job));
    if (!flags.json) for (const step of result.runs) console.error(describeStep(step));
    printResult(flags, result);
  });
}

function describeStep({ mapping, triples, partitions, reused }: StepResult): string {
  const work = reused === partitions ? 'up to date' : `${partitions - reused} of ${partitions} parts made`;
  return `${mapping}: ${work}${triples > 0 ? `, ${counted(triples, 'triple')}` : ''}`;
}
