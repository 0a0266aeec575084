import { randomUUID } from 'node:crypto';
import { open, readdir, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Compute } from '../../compute/compute.js';
import { isUnshared, type LockOptions, type Turn, tryLock, withLock, withSharedLock } from '../../files/lock.js';
import type { Quads } from '../../relation/quads/quads.js';
import { quadsFolder } from '../../snapshot/snapshot.js';
import { type Contents, commitContents, contentsFile, readContents, type Segment, segmentsFolder } from './contents.js';

const writerLock = (folder: string): string => join(folder, 'writer');
const readersFolder = (folder: string): string => join(folder, 'readers');

/** Commits what `change` gives, whole or not at all. Writers take turns, and readers never wait. */
export function changeStore(
  folder: string,
  change: (contents: Contents) => Promise<Contents>,
  options: LockOptions = {},
): Promise<void> {
  const work = async (turn: Turn): Promise<void> => {
    try {
      const changed = await change(await readContents(folder));
      options.signal?.throwIfAborted();
      await commitContents(turn, folder, changed);
    } finally {
      await sweep(turn, folder);
    }
  };
  return withLock(writerLock(folder), work, options);
}

/** Gives `read` one state of the store, whose files stay until it ends. */
export async function holdContents<Result>(
  folder: string,
  read: (contents: Contents) => Promise<Result>,
): Promise<Result> {
  try {
    // The claim comes first, so a sweep that misses it follows a commit that this reader sees.
    return await withSharedLock(readersFolder(folder), async () => read(await readContents(folder)));
  } finally {
    // With nothing to sweep, a reader leaves the writers' lock alone.
    const turn = (await unusedSegments(folder)).length > 0 && (await tryLock(writerLock(folder)));
    if (turn) await sweep(turn, folder).finally(turn.release);
  }
}

/** Waits for any writer. The folders of the locks stay while another process is in them. */
export async function removeStore(folder: string): Promise<void> {
  await withLock(writerLock(folder), async (turn) => {
    await turn.remove(contentsFile(folder));
    await turn.remove(segmentsFolder(folder));
    await isUnshared(readersFolder(folder));
  });
  for (const empty of [writerLock(folder), readersFolder(folder), folder]) await rmdir(empty).catch(() => {});
}

/** Writes a set of quads to disk, for a commit to name. Gives no segment for an empty set. */
export async function writeSegment(engine: Compute, folder: string, quads: Quads, graphs: number): Promise<Segment[]> {
  const id = randomUUID();
  // In graph order, a reader of one graph skips the row groups of the others.
  const select = graphs > 1 ? `SELECT * FROM (${quads.select}) ORDER BY g` : quads.select;
  const snapshot = await engine.snapshot({ ...quads, select }, join(segmentsFolder(folder), id));
  const files = quadsFolder(snapshot.folder);
  for (const name of await readdir(files)) {
    const file = await open(join(files, name), 'r+');
    await file.sync().finally(() => file.close());
  }
  const { manifest } = snapshot;
  return manifest.quads > 0 ? [{ id, written: manifest.quads, graphs: manifest.graphs }] : [];
}

async function unusedSegments(folder: string): Promise<string[]> {
  const named = new Set((await readContents(folder)).segments.map(({ id }) => id));
  return (await readdir(segmentsFolder(folder)).catch(() => [])).filter((id) => !named.has(id));
}

/**
 * Removes the segments that were replaced, or that a killed writer left, unless someone may be reading them. It never
 * fails, since a commit before it stands. What it leaves goes the next time.
 */
async function sweep(turn: Turn, folder: string): Promise<void> {
  try {
    const unused = await unusedSegments(folder);
    if (unused.length === 0 || !(await isUnshared(readersFolder(folder)))) return;
    for (const id of unused) await turn.remove(join(segmentsFolder(folder), id));
  } catch {}
}
