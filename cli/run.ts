import type { Command } from 'commander';
import { checkWorkflow, runWorkflow, type StepResult } from '../src/index.js';
import { addJobFlags, grouped, type JobFlags, printResult, watchJob } from './job-flags.js';

interface RunFlags extends JobFlags {
  readonly redo?: readonly string[];
  readonly dryRun?: boolean;
}

export function addRunCommand(program: Command): void {
  const command = program
    .command('run')
    .description('run a saved workflow, skipping what is finished')
    .argument('<workflow.yaml>')
    .option('--redo <steps>', 'run these steps again though their inputs are the same', (names) => names.split(','))
    .option('--dry-run', 'check the workflow, and run nothing');
  addJobFlags(command).action(async (file: string, flags: RunFlags) => {
    if (flags.dryRun) {
      const steps = await checkWorkflow(file, flags);
      console.log(flags.json ? JSON.stringify({ steps }) : `The workflow can run: ${steps.join(', ')}.`);
      return;
    }
    const result = await watchJob(flags, (job) => runWorkflow(file, { ...flags, ...job }));
    if (!flags.json) for (const step of result.runs) console.error(describeStep(step));
    printResult(flags, result);
  });
}

function describeStep({ mapping, triples, partitions, reused }: StepResult): string {
  const work = reused === partitions ? 'up to date' : `${partitions - reused} of ${partitions} parts made`;
  return `${mapping}: ${work}${triples > 0 ? `, ${grouped(triples)} triples` : ''}`;
}
