import { randomUUID } from 'node:crypto';
import { open, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { writeSnapshot } from '../../compute/write-snapshot.js';
import { isLocked, tryLock, withLock } from '../../files/lock.js';
import { quadsFolder } from '../../snapshot/snapshot.js';
import type { Engine } from '../../sql/engine.js';
import type { Quads } from '../../sql/quads.js';
import { type Contents, commitContents, readContents, type Segment, segmentsFolder } from './contents.js';

const writerLock = (folder: string): string => join(folder, 'writer');
const readersFolder = (folder: string): string => join(folder, 'readers');

/** Commits what `change` gives, whole or not at all. Writers take turns, and readers never wait. */
export function changeStore(
  folder: string,
  change: (contents: Contents) => Promise<Contents>,
  signal?: AbortSignal,
): Promise<void> {
  const work = async (): Promise<void> => {
    try {
      const changed = await change(await readContents(folder));
      signal?.throwIfAborted();
      await commitContents(folder, changed);
    } finally {
      await sweep(folder);
    }
  };
  return withLock(writerLock(folder), work, signal);
}

/** Gives `read` one state of the store, whose files stay until it ends. */
export async function holdContents<Result>(
  folder: string,
  read: (contents: Contents) => Promise<Result>,
): Promise<Result> {
  // The claim comes first, so a sweep that misses it follows a commit that this reader sees.
  const claim = join(readersFolder(folder), randomUUID());
  const release = await tryLock(claim);
  try {
    return await read(await readContents(folder));
  } finally {
    await release?.();
    await rm(claim, { recursive: true, force: true });
    const releaseWriter = await tryLock(writerLock(folder));
    if (releaseWriter) await sweep(folder).finally(releaseWriter);
  }
}

/** Writes a set of quads to disk, for a commit to name. Gives no segment for an empty set. */
export async function writeSegment(engine: Engine, folder: string, quads: Quads, graphs: number): Promise<Segment[]> {
  const id = randomUUID();
  // In graph order, a reader of one graph skips the row groups of the others.
  const select = graphs > 1 ? `SELECT * FROM (${quads.select}) ORDER BY g` : quads.select;
  const snapshot = await writeSnapshot(engine, { ...quads, select }, join(segmentsFolder(folder), id));
  const files = quadsFolder(snapshot.folder);
  for (const name of await readdir(files)) {
    const file = await open(join(files, name), 'r+');
    await file.sync().finally(() => file.close());
  }
  const { manifest } = snapshot;
  return manifest.quads > 0 ? [{ id, written: manifest.quads, graphs: manifest.graphs }] : [];
}

/** Removes the segments that were replaced, or that a killed writer left, unless someone may be reading them. */
async function sweep(folder: string): Promise<void> {
  const named = new Set((await readContents(folder)).segments.map(({ id }) => id));
  const unused = (await readdir(segmentsFolder(folder)).catch(() => [])).filter((id) => !named.has(id));
  if (unused.length === 0) return;
  for (const reader of await readdir(readersFolder(folder)).catch(() => [])) {
    if (await isLocked(join(readersFolder(folder), reader))) return;
  }
  for (const id of unused) await rm(join(segmentsFolder(folder), id), { recursive: true, force: true });
}
