import { mkdir } from 'node:fs/promises';
import { collectRejects } from '../../commands/rejects/rejects.js';
import { digest } from '../../files/digest.js';
import { relabelled } from '../../relation/quads/quad-relations.js';
import { RdfReader } from '../../sources/rdf/rdf-reader.js';
import { inputFiles, unitName } from '../input-files.js';
import { type Engines, runOnEngines } from '../run-units.js';
import { errorPolicy, writeShards } from '../shards.js';
import { stamp } from '../step-folder.js';
import type { MadeFile, Step, Unit, UnitResult } from '../workflow.js';
import type { StepDefinition } from './step-kind.js';

export const parse: StepDefinition<'parse'> = {
  takes: ['files'],
  gives: 'shards',
  needsInput: true,
  async run(step, context) {
    const units: Unit<Engines>[] = [];
    for (const file of await inputFiles(step, context)) {
      const make = (folder: string, engines: Engines): Promise<UnitResult> => parseFile(step, file, folder, engines);
      units.push({ path: unitName(file.path), inputs: await stamp([file.path]), make });
    }
    // RDF is parsed where its files are, so a cluster would have nothing to do.
    return runOnEngines(context, { ...step, settings: { ...step.settings, compute: undefined } }, units);
  },
};

async function parseFile(
  step: Step<'parse'>,
  { path, origin }: MadeFile,
  folder: string,
  { job, compute }: Engines,
): Promise<UnitResult> {
  await mkdir(folder, { recursive: true });
  const rejects = collectRejects(job, errorPolicy(step, folder), async () => []);
  const local = await compute.local();
  const reader = new RdfReader(local, { reject: rejects.sink, signal: job.signal });
  const files = (await reader.locate([path])).map((file) => ({ ...file, base: step.settings.base ?? file.base }));
  const scope = `'f${digest(origin).slice(0, 12)}_'`;
  const triples = await reader.attempt(async () =>
    writeShards(local, relabelled(await reader.select(files, true), scope), folder, step),
  );
  return { triples, skipped: rejects.skipped() };
}
