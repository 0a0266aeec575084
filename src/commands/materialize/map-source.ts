import { resolve } from 'node:path';
import type { Engine } from '../../compute/engine.js';
import { runMappings } from '../../compute/run-mappings.js';
import { digest } from '../../files/digest.js';
import type { Job, JobCounts } from '../../jobs/job.js';
import { ownPath } from '../../mapping/logical-source.js';
import type { MappingDocument } from '../../mapping/mapping.js';
import { outlineOf } from '../../mapping/outline.js';
import type { MaterializeOptions } from '../../options/graphs.js';
import type { RunResult } from '../../options/job-event.js';
import type { QuadRule, Stage } from '../../plan/plan.js';
import type { LoadedRead } from '../../plan/plan-mappings.js';
import { planReads, sourceKey } from '../../plan/plan-reads.js';
import { rowsIdentity } from '../../plan/source-identity.js';
import type { Table } from '../../plan/table.js';
import { termText } from '../../rdf/term.js';
import type { Prefixes } from '../../rdf/vocabulary.js';
import type { QuadSummary, Quads } from '../../relation/quads/quads.js';
import { loadTables } from '../../sources/load-tables.js';
import type { MappingOutline } from '../../writeback/lineage.js';
import type { MappingYield } from '../../writeback/write.js';
import { type NodeOptions, planSettings } from '../graph/plan-settings.js';
import { type Choice, choicesToKeep, describeSettled, evidenceFiles } from '../graph/settled-choices.js';
import { localFiles, unnamedGraph, type VirtualGraph } from '../graph/virtual-graph.js';
import { graphTerm } from '../graph-term.js';
import { collectRejects } from '../rejects/rejects.js';
import { describeRows } from './describe-rows.js';
import { mappingYields } from './mapping-yields.js';
import { sourceProperties } from './mappings-of.js';
import { namingLine } from './naming-line.js';

export interface EarlierChoices {
  /** They are kept, and data that contradicts one is an error. */
  readonly choices?: readonly Choice[];
}

export interface Materialized extends JobCounts {
  /** A set, which lasts as long as the engine does. */
  readonly quads: Quads & { readonly summary: QuadSummary };
  /** As in `Write`. */
  readonly graphs: readonly string[];
  readonly owner: string;
  readonly outline?: () => MappingOutline;
  readonly yields?: readonly MappingYield[];
  readonly prefixes: Prefixes;
  readonly reads: readonly LoadedRead[];
  readonly stages: readonly Stage[];
  /** To give to the next job over the same source. */
  readonly choices?: readonly Choice[];
  /** As in `RowPlan`. */
  readonly valueRules?: readonly QuadRule[];
}

const graphsByEngine = new WeakMap<Engine, number>();

/** Reads the source, then converts, checks and deduplicates it. */
export async function mapSource(
  job: Job,
  engine: Engine,
  graph: VirtualGraph,
  { mappings, prefixes, connection }: MappingDocument,
  options: MaterializeOptions & NodeOptions & EarlierChoices,
): Promise<Materialized> {
  const target = graphTerm(options.namedGraph);
  const earlier = graphsByEngine.get(engine) ?? 0;
  graphsByEngine.set(engine, earlier + 1);
  const namespace = earlier === 0 ? '' : `graph${earlier}_`;
  const reads = planReads(mappings, options.allowUnbound, namespace);
  const named = reads.flatMap(({ from }) => ownPath(from) ?? []);
  const rejects = collectRejects(job, options, async () => [...named, ...(await localFiles(graph))]);
  await rejects.begin();

  job.emit({ kind: 'phase', phase: 'reading' });
  const properties = sourceProperties(graph, connection);
  const partitionsByRelation = new Map<string, number>();
  const tables = await loadTables(reads, {
    ...options,
    engine,
    properties,
    inputs: graph.inputs,
    origins: graph.origins,
    signal: job.signal,
    reject: rejects.sink,
    onNotice: (message) => job.emit({ kind: 'notice', message }),
    onProgress: ({ relation, ...progress }) => {
      partitionsByRelation.set(relation, progress.partitions);
      const runs = reads.find((read) => read.relation === relation)?.mappings ?? [];
      for (const run of runs) job.emit({ kind: 'partition', run, ...progress });
    },
  });
  const loaded = reads
    .map((read, at) => ({ read, table: tables[at] as Table }))
    .map((one) => ({ ...one, files: evidenceFiles(one, graph) }));

  job.emit({ kind: 'phase', phase: 'converting' });
  const { choices = [] } = options;
  const settings = { ...planSettings(graph, properties, target, options), namespace, choices };
  const { quads, stages, rowsByRead, triplesByRun, leftOutByRun, settled, valueRules } = await runMappings(
    engine,
    mappings,
    loaded,
    settings,
    rejects.stopsAtFirst ? namingLine(rejects.sink, loaded, properties) : rejects.sink,
  );
  await rejects.end();

  const positions = new Map(reads.map(({ from }, at) => [sourceKey(from), at]));
  const runs = mappings.map(({ name, from }, run): RunResult => {
    const at = positions.get(sourceKey(from)) ?? 0;
    const partitions = partitionsByRelation.get(reads[at]?.relation ?? '') ?? 1;
    return {
      mapping: name,
      rows: rowsByRead[at] ?? 0,
      ...leftOutByRun[run],
      triples: triplesByRun.get(run) ?? 0,
      skipped: rejects.skipped(name),
      partitions,
    };
  });
  for (const run of runs) job.emit({ kind: 'run', run });
  for (const message of [...describeSettled(settled), ...runs.flatMap((run) => describeRows(run) ?? [])]) {
    job.emit({ kind: 'notice', message });
  }

  const rules = mappings.flatMap((mapping) => mapping.rules);
  const constantGraphs = rules.flatMap((rule) => (rule.graph?.kind === 'constant' ? [termText(rule.graph.term)] : []));
  // A mapping that names every graph itself leaves the default graph alone.
  const usesTarget = options.namedGraph !== undefined || rules.length === 0 || rules.some((rule) => !rule.graph);
  const isNamed = graph.mapping?.file !== undefined || graph.name !== unnamedGraph;
  return {
    quads,
    rows: rowsByRead.reduce((sum, rows) => sum + rows, 0),
    triples: quads.summary.quads,
    skipped: rejects.skipped(),
    runs,
    rejects: rejects.file(),
    graphs: [...new Set([...(usesTarget ? [target] : []), ...constantGraphs])],
    owner: digest([graph.name, graph.mapping?.file && resolve(graph.mapping.file), target]),
    outline: () => ({
      ...outlineOf(mappings),
      // A program may fill one text in for each region or table, and no name tells those apart.
      source: isNamed ? settings.sourceSeed : digest([settings.sourceSeed, rowsIdentity(mappings)]),
      isNamed,
    }),
    yields: mappingYields(mappings, runs),
    prefixes,
    reads: loaded,
    choices: choicesToKeep(choices, settled, loaded),
    valueRules,
    stages,
  };
}
