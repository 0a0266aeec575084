import { group } from '../relation/build.js';
import { countWhere } from '../relation/conditions.js';
import { parquetQuads } from '../relation/quads/quad-relations.js';
import type { QuadSummary, Quads } from '../relation/quads/quads.js';
import { hasBlankNode } from '../relation/quads/quads.js';
import type { Relation } from '../relation/relation.js';
import type { Snapshot } from '../snapshot/snapshot.js';
import { commitSnapshot, quadsFolder } from '../snapshot/snapshot.js';
import type { Compute } from './compute.js';
import type { Engine } from './engine.js';

export async function summarize(engine: Pick<Engine, 'query'>, quads: Relation): Promise<QuadSummary> {
  const rows = await engine.query(group(quads, ['g'], { quads: 'count(*)', blank: countWhere(hasBlankNode) }));
  return {
    quads: rows.reduce((sum, row) => sum + Number(row.quads), 0),
    blankQuads: rows.reduce((sum, row) => sum + Number(row.blank), 0),
    graphs: Object.fromEntries(rows.map((row) => [row.g, Number(row.quads)])),
  };
}

/** Commits a snapshot on the client whose files are written. They are counted only where `quads` have no summary. */
export async function finishSnapshot(compute: Compute, quads: Quads, folder: string): Promise<Snapshot> {
  const written = parquetQuads([quadsFolder(folder)]);
  return commitSnapshot(folder, quads.summary ?? (await summarize(await compute.local(), written)));
}
