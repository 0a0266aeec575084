import { mkdir } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { runJob } from '../commands/run-job.js';
import { nearestName } from '../errors/nearest-name.js';
import { QuadrilleError } from '../errors/quadrille-error.js';
import { type Turn, tryLock } from '../files/lock.js';
import type { Job, JobCounts, JobResult } from '../jobs/job.js';
import type { RunResult } from '../options/job-event.js';
import type { JobOptions } from '../options/jobs.js';
import type { WorkflowOptions } from '../options/workflows.js';
import { type Removal, sumRemovals } from '../writeback/removal.js';
import { checkWorkflow } from './check-workflow.js';
import { definitionOf } from './definition-of.js';
import { readWorkflow } from './read-workflow.js';
import { supersedeEarlierRuns, type WorkflowPoint } from './resume-point.js';
import { stateFolder } from './step-folder.js';
import type { MadeUnit, Step, Workflow } from './workflow.js';

/** `mapping` is the step's name. */
export interface StepResult extends RunResult, Removal {
  /** How many of its partitions an earlier run had finished. */
  readonly reused: number;
  readonly folder: string;
}

export interface WorkflowResult extends JobResult {
  readonly runs: readonly StepResult[];
}

export async function checkWorkflowFile(file: string, options: WorkflowOptions = {}): Promise<Workflow> {
  const workflow = await readWorkflow(file);
  const names = workflow.steps.map(({ name }) => name);
  const unknown = options.redo?.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const hint = `Did you mean ${nearestName(unknown, names)}?`;
    throw new QuadrilleError('unknown-step', `No step is named ${JSON.stringify(unknown)}.`, { kind: 'usage', hint });
  }
  await checkWorkflow(workflow, options);
  return workflow;
}

export async function runWorkflow(file: string, options: WorkflowOptions = {}): Promise<WorkflowResult> {
  const workflow = await checkWorkflowFile(file, options);
  const { redo = [] } = options;
  const point: WorkflowPoint = { kind: 'workflow', leavesNothing: true, file: resolve(file), redo, finished: [] };
  return holdingFolders(workflow, (turns) =>
    runJob({ operation: 'Workflow', subject: workflow.name }, options, async (job) => {
      await supersedeEarlierRuns(job, point.file);
      return countsOf(await runSteps(job, workflow, turns, point, options));
    }),
  );
}

/** The job keeps its name, so what it has read still counts as up to date. */
export async function resumeWorkflow(job: Job, point: WorkflowPoint, given: JobOptions): Promise<JobCounts> {
  const options = { ...given, workDir: given.workDir ?? dirname(job.spool) };
  const workflow = await checkWorkflowFile(point.file, options);
  return holdingFolders(workflow, async (turns) => countsOf(await runSteps(job, workflow, turns, point, options)));
}

function countsOf(runs: readonly StepResult[]): JobCounts & Pick<WorkflowResult, 'runs'> {
  const sum = (count: 'rows' | 'skipped'): number => runs.reduce((total, run) => total + run[count], 0);
  const triples = runs.findLast((run) => run.triples > 0)?.triples ?? 0;
  const rejects = runs.filter((run) => run.skipped > 0).map(({ folder }) => join(folder, '*', 'rejects.jsonl'));
  return {
    rows: sum('rows'),
    triples,
    skipped: sum('skipped'),
    runs,
    rejects: rejects.join(' ') || undefined,
    ...sumRemovals(runs),
  };
}

type Turns = ReadonlyMap<Step, Turn>;

async function holdingFolders<Result>({ steps }: Workflow, work: (turns: Turns) => Promise<Result>): Promise<Result> {
  const turns = new Map<Step, Turn>();
  try {
    for (const step of steps) turns.set(step, await claim(step));
    return await work(turns);
  } finally {
    for (const turn of turns.values()) await turn.release();
  }
}

async function claim(step: Step): Promise<Turn> {
  await mkdir(step.folder, { recursive: true });
  const turn = await tryLock(join(stateFolder(step), 'lock'));
  if (turn) return turn;
  throw new QuadrilleError('workflow-busy', `Another run is using ${step.folder}.`, {
    hint: 'Wait for it, or stop it with: quadrille job cancel JOB',
  });
}

async function runSteps(
  job: Job,
  workflow: Workflow,
  turns: Turns,
  point: WorkflowPoint,
  options: WorkflowOptions,
): Promise<StepResult[]> {
  const finished = new Set(point.finished);
  const isResumed = finished.size > 0;
  const made = new Map<Step, readonly MadeUnit[]>();
  const madeBy = (step: Step): readonly MadeUnit[] => made.get(step) ?? [];
  const results: StepResult[] = [];
  for (const step of workflow.steps) {
    const isNew = !finished.has(step.name);
    const turn = turns.get(step) as Turn;
    if (isNew && point.redo.includes(step.name)) await turn.remove(join(stateFolder(step), 'done'));
    job.emit({ kind: 'phase', phase: step.name });
    const context = { job, turn, options, workflow, round: job.name, isResumed, madeBy };
    const units = await definitionOf(step).run(step, context).catch(turn.explain);
    made.set(step, units);
    const sum = (count: 'rows' | 'triples' | 'skipped'): number =>
      units.reduce((total, unit) => total + (unit[count] ?? 0), 0);
    const run: StepResult = {
      mapping: step.name,
      // The records of a split are read again by the step that follows it.
      rows: step.settings.run === 'split' ? 0 : sum('rows'),
      triples: sum('triples'),
      skipped: sum('skipped'),
      partitions: units.length,
      reused: units.filter(({ reused }) => reused).length,
      folder: step.folder,
      ...sumRemovals(units.filter(({ reused }) => !reused)),
    };
    results.push(run);
    if (isNew) job.emit({ kind: 'run', run });
    await job.remember({ ...point, finished: [...finished.add(step.name)] });
  }
  return results;
}
