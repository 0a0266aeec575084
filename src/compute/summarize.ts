import type { Sql } from '../relation/dialect.js';
import { duckdb } from '../relation/duckdb-dialect.js';
import type { QuadSummary, Quads } from '../relation/quads/quads.js';
import { hasBlankNode } from '../relation/quads/quads.js';
import type { Snapshot } from '../snapshot/snapshot.js';
import { commitSnapshot, quadsFolder } from '../snapshot/snapshot.js';
import type { Compute } from './compute.js';
import type { Engine } from './engine.js';

export async function summarize(engine: Pick<Engine, 'query'>, select: Sql): Promise<QuadSummary> {
  const rows = await engine.query(
    `SELECT g, count(*) AS quads, count(CASE WHEN ${hasBlankNode} THEN 1 END) AS blank FROM (${select}) AS quads GROUP BY g`,
  );
  return {
    quads: rows.reduce((sum, row) => sum + Number(row.quads), 0),
    blankQuads: rows.reduce((sum, row) => sum + Number(row.blank), 0),
    graphs: Object.fromEntries(rows.map((row) => [row.g, Number(row.quads)])),
  };
}

/** Commits a snapshot on the client whose files are written. They are counted only where `quads` have no summary. */
export async function finishSnapshot(compute: Compute, quads: Quads, folder: string): Promise<Snapshot> {
  const written = `SELECT * FROM ${duckdb.parquet([quadsFolder(folder)])}`;
  return commitSnapshot(folder, quads.summary ?? (await summarize(await compute.local(), written)));
}
