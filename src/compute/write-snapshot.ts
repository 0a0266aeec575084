import type { Sql } from '../relation/dialect.js';
import { hasBlankNode, type QuadSummary, type Quads } from '../relation/quads/quads.js';
import { commitSnapshot, quadsFolder, type Snapshot } from '../snapshot/snapshot.js';
import type { Engine } from './engine.js';

export async function summarize(engine: Engine, select: Sql): Promise<QuadSummary> {
  const rows = await engine.query(
    `SELECT g, count(*) AS quads, count(CASE WHEN ${hasBlankNode} THEN 1 END) AS blank FROM (${select}) AS quads GROUP BY g`,
  );
  return {
    quads: rows.reduce((sum, row) => sum + Number(row.quads), 0),
    blankQuads: rows.reduce((sum, row) => sum + Number(row.blank), 0),
    graphs: Object.fromEntries(rows.map((row) => [row.g, Number(row.quads)])),
  };
}

/** `quads` must be a set, and `folder` must be one that both the engine and this process can reach. */
export async function writeSnapshot(engine: Engine, quads: Quads, folder: string): Promise<Snapshot> {
  await engine.writeParquet(quads.select, quadsFolder(folder));
  const written = `SELECT * FROM ${engine.dialect.parquet([quadsFolder(folder)])}`;
  return commitSnapshot(folder, quads.summary ?? (await summarize(engine, written)));
}
