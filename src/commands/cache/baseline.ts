import { basename, join } from 'node:path';
import type { Turn } from '../../files/lock.js';
import { readVersioned } from '../../files/read-versioned.js';
import { openSnapshot, type Snapshot } from '../../snapshot/snapshot.js';
import { strayPaths } from '../../writeback/segments/segment-files.js';

const baselineVersion = 1;
const baselineFile = 'baseline.json';

/** What a target was last seen to hold. */
export interface Baseline {
  readonly snapshot: Snapshot;
  /** As `LiveTarget.marker` gives it. */
  readonly marker: string;
  /** The target's own count, which is below the snapshot's where it merged equal values. */
  readonly triples: number;
}

interface Stored extends Omit<Baseline, 'snapshot'> {
  readonly version: number;
  /** A folder beside this file. */
  readonly snapshot: string;
}

/** A baseline only saves work, so one that is lost or damaged counts as none. A newer format is still refused. */
export async function readBaseline(folder: string): Promise<Baseline | undefined> {
  try {
    const stored = await readVersioned<Stored>(join(folder, baselineFile), baselineVersion);
    return (
      stored && {
        marker: stored.marker,
        triples: stored.triples,
        snapshot: await openSnapshot(join(folder, stored.snapshot)),
      }
    );
  } catch (error) {
    if (['damaged-file', 'no-snapshot'].includes((error as { code?: string }).code ?? '')) return undefined;
    throw error;
  }
}

/** `baseline.snapshot` must be in `folder`. The snapshots before it are removed. */
export async function advanceBaseline(turn: Turn, folder: string, baseline: Baseline): Promise<void> {
  const stored: Stored = { ...baseline, version: baselineVersion, snapshot: basename(baseline.snapshot.folder) };
  await turn.write(join(folder, baselineFile), stored);
  await removeStrays(turn, folder, baseline);
}

/** Removes the snapshots of refreshes that did not finish, and gives how many there were. */
export async function removeStrays(turn: Turn, folder: string, baseline: Baseline | undefined): Promise<number> {
  const kept = [baselineFile, baseline && basename(baseline.snapshot.folder)];
  const strays = await strayPaths(folder, kept);
  for (const path of strays) await turn.remove(path);
  return strays.length;
}
