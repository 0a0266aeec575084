import { randomUUID } from 'node:crypto';
import { open, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Compute } from '../../compute/compute.js';
import { sort } from '../../relation/build.js';
import type { Quads } from '../../relation/quads/quads.js';
import { quad } from '../../relation/quads/quads.js';
import type { Snapshot } from '../../snapshot/snapshot.js';
import { quadsFolder } from '../../snapshot/snapshot.js';
import type { SegmentSet } from './segment-set.js';
import { snapshotSet } from './segment-set.js';
/** A snapshot in a new folder under `folder`. */
export const newSnapshot = (engine: Compute, quads: Quads, folder: string): Promise<Snapshot> =>
  engine.snapshot(quads, join(folder, randomUUID()));

/** Has a set of quads, of so many graphs, on disk for a commit to name. */
export async function writeSegment(engine: Compute, folder: string, quads: Quads, graphs: number): Promise<SegmentSet> {
  // In graph order, a reader of one graph skips the row groups of the others.
  const relation = graphs > 1 ? sort(quads.relation, [quad.g]) : quads.relation;
  const snapshot = await newSnapshot(engine, { ...quads, relation }, folder);
  const files = quadsFolder(snapshot.folder);
  for (const name of await readdir(files)) {
    const file = await open(join(files, name), 'r+');
    await file.sync().finally(() => file.close());
  }
  return snapshotSet(snapshot);
}

/** The paths in `folder` but those of the names `used`: segments that were replaced, or that a killed writer left. */
export async function strayPaths(folder: string, used: readonly (string | undefined)[]): Promise<string[]> {
  const named = new Set(used);
  return (await readdir(folder).catch(() => [])).flatMap((name) => (named.has(name) ? [] : join(folder, name)));
}
