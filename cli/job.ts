import type { Command } from 'commander';
import { cancelJob, type JobStatus, jobStatus, listJobs, pruneJobs, resumeJob } from '../src/index.js';
import { addLoginFlags, addRequestFlags } from './connection-flags.js';
import { wholeNumber } from './flag-values.js';
import { print } from './print.js';
import { counted, grouped, printResult, removal } from './print-result.js';
import { printTable } from './print-table.js';
import { type Flags, readFlags } from './read-flags.js';
import { watchJob } from './watch-job.js';

export function addJobCommands(parent: Command): void {
  const job = parent.command('job').description('list, resume and cancel jobs');

  job
    .command('list')
    .description('list the jobs, newest first')
    .option('--limit <count>', 'only so many', wholeNumber(1))
    .option('--json', 'print them as JSON')
    .action(async (flags: { json?: boolean; limit?: number }) =>
      printTable(flags, await listJobs({ limit: flags.limit }), {
        JOB: ({ name }) => name,
        STATE: stateOf,
        STARTED: ({ started }) => started.replace(/\.\d+/, ''),
        SECONDS: secondsOf,
        TRIPLES: ({ counts }) => counts?.triples,
      }),
    );

  job
    .command('status <job>')
    .description("show a job's progress, runs and error")
    .option('--json', 'print it as JSON')
    .action(async (name: string, flags: { json?: boolean }) => {
      const status = await jobStatus(name);
      if (flags.json) print(JSON.stringify(status));
      else printStatus(status);
    });

  addRequestFlags(addLoginFlags(job.command('resume <job>')))
    .description('finish a job that died or failed, from its snapshot')
    .option('--allow-shrink', 'let its replace leave under half, or a mapping give no rows')
    .option('--memory-limit <size>', 'spill to disk past this much memory')
    .option('--json', 'print the result as JSON')
    .action(async (name: string, flags: Flags) =>
      printResult(flags, await watchJob(await readFlags(flags), (options) => resumeJob(name, options))),
    );

  addRequestFlags(addLoginFlags(job.command('cancel <job>')))
    .description('stop a job, and remove its spool and staging graphs')
    .action(async (name: string, flags: Flags) => console.error(await cancelJob(name, await readFlags(flags))));

  job
    .command('prune')
    .description('remove the journals and rejects of jobs that have ended')
    .option('-a, --all', 'also give up the jobs that could be resumed')
    .action(async (flags: { all?: boolean }) =>
      console.error(`Removed ${counted((await pruneJobs(flags)).length, 'job')}.`),
    );
}

const stateOf = ({ state, resumable }: JobStatus): string => (resumable ? `${state}, resumable` : state);

function secondsOf({ state, started, ended }: JobStatus): string | undefined {
  const end = state === 'running' ? Date.now() : Date.parse(ended ?? '');
  return end ? ((end - Date.parse(started)) / 1000).toFixed(1) : undefined;
}

function printStatus(status: JobStatus): void {
  const { name, started, phase, fraction, counts, rejects, error, runs, partitions } = status;
  const lines = {
    job: name,
    state: stateOf(status),
    started,
    seconds: secondsOf(status),
    phase: fraction === undefined ? phase : `${phase} (${Math.round(fraction * 100)}%)`,
    triples: counts && `${grouped(counts.triples)} from ${counted(counts.rows, 'row')}`,
    replace: counts && removal(counts),
    skipped: rejects && `${grouped(rejects.skipped)}, in ${rejects.file}`,
    error: error?.message,
    hint: error?.hint,
  };
  for (const [label, text] of Object.entries(lines)) if (text) print(`${`${label}:`.padEnd(9)}${text}`);
  if (runs.length > 0) {
    print();
    printTable({}, runs, {
      RUN: ({ mapping }) => mapping,
      PARTITIONS: (run) => run.partitions,
      ROWS: ({ rows }) => rows,
      TRIPLES: ({ triples }) => triples,
      SKIPPED: ({ skipped }) => skipped,
    });
  } else if (partitions.length > 0) {
    print();
    printTable({}, partitions, {
      RUN: ({ run }) => run,
      PARTITION: (part) => `${part.partition + 1} of ${part.partitions}`,
      ROWS: ({ rows }) => rows,
      STATE: ({ done }) => (done ? 'read' : 'reading'),
    });
  }
}
