import { join } from 'node:path';
import { QuadrilleError } from '../errors/quadrille-error.js';
import type { Turn } from '../files/lock.js';
import { readVersioned } from '../files/read-versioned.js';
import { writePrivateJson } from '../files/write-atomically.js';
import { parquetQuads } from '../relation/quads/quad-relations.js';
import type { QuadSummary, Quads } from '../relation/quads/quads.js';

const snapshotVersion = 1;

export interface Manifest extends QuadSummary {
  readonly version: number;
}

/** A set of quads at rest: `quads/*.parquet` and `manifest.json`. The manifest is written last, and commits it. */
export interface Snapshot {
  readonly folder: string;
  readonly manifest: Manifest;
}

/** Joined by hand, since a cluster's folder may be a URL. */
export const quadsFolder = (folder: string): string => `${folder}/quads`;

/** `turn` is needed where the folder is used again, and so has a lock. */
export async function commitSnapshot(folder: string, summary: QuadSummary, turn?: Turn): Promise<Snapshot> {
  const manifest: Manifest = { ...summary, version: snapshotVersion };
  const file = join(folder, 'manifest.json');
  await (turn ? turn.write(file, manifest) : writePrivateJson(file, manifest));
  return { folder, manifest };
}

export async function openSnapshot(folder: string): Promise<Snapshot> {
  const manifest = await readVersioned<Manifest>(join(folder, 'manifest.json'), snapshotVersion);
  if (manifest) return { folder, manifest };
  throw new QuadrilleError('no-snapshot', 'This folder holds no finished snapshot.', {
    place: { file: folder },
    hint: 'Check the path, or run the job that makes it again.',
  });
}

export function snapshotQuads({ folder, manifest }: Snapshot): Quads {
  const { quads, blankQuads, graphs } = manifest;
  return {
    relation: parquetQuads([quadsFolder(folder)]),
    summary: { quads, blankQuads, graphs },
  };
}
