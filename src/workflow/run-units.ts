import type { Compute } from '../compute/compute.js';
import { withEngine } from '../compute/with-engine.js';
import { digest } from '../files/digest.js';
import type { Job } from '../jobs/job.js';
import { finalPath, finishedUnit, remakeUnit, removeOtherUnits } from './step-folder.js';
import type { MadeUnit, Step, StepContext, Unit } from './workflow.js';

/** What a unit that works on rows is made with. */
export interface Engines {
  readonly job: Job;
  readonly compute: Compute;
}

export const computeOf = ({ settings: { compute }, resolve }: Step): string | undefined =>
  compute !== undefined && /[\\/]|\.properties$/i.test(compute) ? resolve(compute) : compute;

export function withEngines<Result>(
  outer: Job,
  step: Step,
  use: (engines: Engines) => Promise<Result>,
): Promise<Result> {
  return withEngine(outer, { compute: computeOf(step) }, (job, compute) => use({ job, compute }));
}

/** Makes the units that are unfinished or whose inputs changed. With none, `withTools` starts nothing. */
export async function runUnits<Tools>(
  { job, turn }: StepContext,
  step: Step,
  units: readonly Unit<Tools>[],
  withTools: (use: (tools: Tools) => Promise<void>) => Promise<void>,
): Promise<MadeUnit[]> {
  // Where a step runs does not change what it makes.
  const { compute: _, ...settings } = step.settings;
  const fingerprintOf = ({ inputs }: Unit<Tools>): string => digest([settings, inputs]);
  const made: (MadeUnit | undefined)[] = [];
  const report = (partition: number): void => {
    const unit = made[partition];
    const rows = unit?.rows ?? unit?.triples ?? 0;
    job.emit({
      kind: 'partition',
      run: step.name,
      partition,
      partitions: units.length,
      rows,
      done: unit !== undefined,
    });
  };
  await removeOtherUnits(
    turn,
    step,
    units.map(({ path }) => path),
  );
  for (const [at, unit] of units.entries()) {
    made[at] = await finishedUnit(step, unit.path, fingerprintOf(unit));
    if (made[at]) report(at);
  }
  if (made.includes(undefined)) {
    await withTools(async (tools) => {
      for (const [at, unit] of units.entries()) {
        if (made[at]) continue;
        job.signal.throwIfAborted();
        report(at);
        made[at] = await remakeUnit(turn, step, unit.path, fingerprintOf(unit), (path) => unit.make(path, tools));
        report(at);
      }
    });
  }
  return made as MadeUnit[];
}

/** Runs units that need engines. The runs and partitions within them are not the workflow's, so they stay unreported. */
export function runOnEngines(context: StepContext, step: Step, units: readonly Unit<Engines>[]): Promise<MadeUnit[]> {
  const { job } = context;
  const emit: Job['emit'] = (event) => {
    if (event.kind === 'phase') job.emit({ ...event, phase: `${step.name}: ${event.phase}` });
    else if (event.kind === 'rejects') job.emit({ ...event, file: finalPath(step, event.file) });
    else if (event.kind !== 'run' && event.kind !== 'partition') job.emit(event);
  };
  return runUnits(context, step, units, (use) => withEngines({ ...job, emit }, step, use));
}
