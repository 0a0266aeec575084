import { withEngine } from '../compute/with-engine.js';
import type { JobResult } from '../jobs/job.js';
import type { ImportOptions } from '../options/graphs.js';
import type { ColumnType } from '../plan/table.js';
import { limit as firstRows, project } from '../relation/build.js';
import { quadLine } from '../relation/quads/quads.js';
import { toSql } from '../relation/to-sql.js';
import type { GraphArgument } from './graph/virtual-graph-of.js';
import { graphToRead } from './materialize/graph-to-read.js';
import { materialize } from './materialize/materialize.js';
import { runJob } from './run-job.js';

export interface Preview extends JobResult {
  /** How many rows of each source the plan was made from. */
  readonly limit: number;
  readonly sources: readonly {
    readonly relation: string;
    readonly mappings: readonly string[];
    /** `sql` is its name in the plan. Those that no mapping uses have none, and no type. */
    readonly columns: readonly { readonly name: string; readonly sql?: string; readonly type?: ColumnType }[];
  }[];
  /** In order. The last gives the quads. */
  readonly plan: readonly { readonly name: string; readonly purpose: string; readonly select: string }[];
  /** A few lines of N-Quads. */
  readonly sample: readonly string[];
}

const defaultLimit = 10_000;
const sampleSize = 10;

/** Runs an import on the first rows, up to the point where it would write. */
export async function previewVirtualGraph(argument: GraphArgument, options: ImportOptions): Promise<Preview> {
  const graph = await graphToRead(argument, options);
  const limit = options.limit ?? defaultLimit;
  return runJob({ operation: 'DryRun', subject: graph.name }, options, (outer) =>
    withEngine(outer, options, async (job, engine) => {
      // A sample's rejects stay in the job's folder, and leave those of a real import alone.
      const made = await materialize(job, engine, graph, { ...options, limit, rejects: undefined });
      const { quads, reads, stages, rows, triples, skipped, runs, rejects } = made;
      const lines = await engine.query(firstRows(project(quads.relation, { line: quadLine }), sampleSize));
      const sources = reads.map(({ read: { relation, mappings }, table }) => ({
        relation,
        mappings,
        columns: table.names.map((name) => table.columns.find((column) => column.name === name) ?? { name }),
      }));
      const plan = [...stages, { name: 'quads', purpose: 'build the terms', relation: quads.relation }].map(
        ({ relation, ...stage }) => ({ ...stage, select: toSql(relation, engine.dialect) }),
      );
      const sample = lines.map(({ line }) => line ?? '');
      return { rows, triples, skipped, runs, rejects, limit, sources, plan, sample };
    }),
  );
}
