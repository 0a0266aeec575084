import type { Command } from 'commander';
import { cancelJob, type JobStatus, jobStatus, listJobs, pruneJobs, resumeJob } from '../src/index.js';
import { cancelOptions, listJobsOptions, pruneOptions, resumeOptions } from '../src/options/jobs.js';
import { addFlags, addJsonFlag, type Flags, readFlags } from './flags.js';
import { print } from './print.js';
import { counted, grouped, printResult, removal } from './print-result.js';
import { printTable } from './print-table.js';
import { watchJob } from './watch-job.js';

export function addJobCommands(parent: Command): void {
  const job = parent.command('job').description('list, resume and cancel jobs');

  addFlags(job.command('list'), listJobsOptions)
    .description('list the jobs, newest first')
    .option('--json', 'print them as JSON')
    .action(async (flags: Flags) =>
      printTable(flags, await listJobs(await readFlags(listJobsOptions, flags)), {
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

  addJsonFlag(addFlags(job.command('resume <job>'), resumeOptions))
    .description('finish a job that died or failed, from its snapshot')
    .action(async (name: string, flags: Flags) =>
      printResult(flags, await watchJob(await readFlags(resumeOptions, flags), (options) => resumeJob(name, options))),
    );

  addFlags(job.command('cancel <job>'), cancelOptions)
    .description('stop a job, and remove its spool and staging graphs')
    .action(async (name: string, flags: Flags) =>
      console.error(await cancelJob(name, await readFlags(cancelOptions, flags))),
    );

  addFlags(job.command('prune'), pruneOptions)
    .description('remove the journals and rejects of jobs that have ended')
    .action(async (flags: Flags) =>
      console.error(`Removed ${counted((await pruneJobs(await readFlags(pruneOptions, flags))).length, 'job')}.`),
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
