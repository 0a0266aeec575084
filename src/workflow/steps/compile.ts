import { chmod } from 'node:fs/promises';
import { groupBy } from '../../collections/group-by.js';
import { summarize } from '../../compute/summarize.js';
import { sort } from '../../relation/build.js';
import { duckdb, escapeGlob } from '../../relation/duckdb-dialect.js';
import { distinctQuads, inGraph, scanQuads } from '../../relation/quads/quad-relations.js';
import { quad } from '../../relation/quads/quads.js';
import { commitSnapshot } from '../../snapshot/snapshot.js';
import { badWorkflow } from '../read-workflow.js';
import type { Engines } from '../run-units.js';
import { runOnEngines } from '../run-units.js';
import type { ShardingStep } from '../shards.js';
import { quadFiles, quadsIn, shardOf } from '../shards.js';
import { stamp } from '../step-folder.js';
import type { Step, Unit, UnitResult } from '../workflow.js';
import type { StepDefinition } from './step-kind.js';

function partitionsOf(step: Step): number {
  const counts = new Set(step.from.map((source) => (source as ShardingStep).settings.partitions));
  if (counts.size === 1) return [...counts][0] as number;
  const hint = 'Give those steps the same partitions.';
  throw badWorkflow(`These steps have ${[...counts].join(' and ')} shards.`, step.placeOf('from'), hint);
}

/** Its folder is a snapshot. The manifest goes while partitions change, so nobody opens half of one. */
export const compile: StepDefinition<'compile'> = {
  takes: ['shards'],
  gives: 'partitions',
  checks: (step) => ({ from: () => partitionsOf(step) }),
  async run(step, context) {
    const shards = groupBy(quadFiles(step.from.flatMap(context.madeBy)), shardOf);
    const partitions = partitionsOf(step);
    const units: Unit<Engines>[] = [];
    for (let partition = 0; partition < partitions; partition++) {
      const files = shards.get(partition) ?? [];
      units.push({
        path: `quads/part-${String(partition).padStart(5, '0')}.parquet`,
        inputs: await stamp(files),
        make: (path, engines) => compilePartition(step, files, path, engines),
      });
    }
    const made = await runOnEngines(context, step, units);
    const graphs = new Map<string, number>();
    for (const [graph, size] of made.flatMap((unit) => Object.entries(unit.graphs ?? {}))) {
      graphs.set(graph, (graphs.get(graph) ?? 0) + size);
    }
    const sum = (count: 'triples' | 'blankQuads'): number =>
      made.reduce((total, unit) => total + (unit[count] ?? 0), 0);
    await commitSnapshot(
      step.folder,
      {
        quads: sum('triples'),
        blankQuads: sum('blankQuads'),
        graphs: Object.fromEntries(graphs),
      },
      context.turn,
    );
    return made;
  },
};

async function compilePartition(
  { settings }: Step<'compile'>,
  files: readonly string[],
  path: string,
  { compute }: Engines,
): Promise<UnitResult> {
  const quads = settings.as === 'triples' ? inGraph(quadsIn(files), "''") : quadsIn(files);
  const distinct = files.length === 0 ? quads : await compute.fetch(distinctQuads(await compute.send(quads)));
  const local = await compute.local();
  await local.copy(
    sort(distinct, Object.values(quad)),
    path,
    "FORMAT parquet, COMPRESSION zstd, ROW_GROUP_SIZE_BYTES '32MB'",
  );
  await chmod(path, 0o444);
  const written = `SELECT * FROM read_parquet(${duckdb.text(escapeGlob(path))}, hive_partitioning = false)`;
  const { quads: triples, blankQuads, graphs } = await summarize(local, scanQuads({ kind: 'select', select: written }));
  return { triples, blankQuads, graphs };
}
