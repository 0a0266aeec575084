import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { chmod, mkdir, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { escapeHadoopGlob } from '../../relation/spark-dialect.js';
import { sqlFrame } from '../frame.js';
import type { SparkSession } from './session.js';
import { mountedPath, mountedShelf, type Staging } from './shelf.js';

/** A path of the same name on the client may be another disk, so Spark is asked for a file that the client made. */
export async function findStaging(session: SparkSession, folder: string): Promise<Staging> {
  const root = mountedPath(dirname(folder));
  if (root === undefined) return { folder };
  const [master] = await session.perform({ kind: 'collect', frame: sqlFrame('SET spark.master') }).catch(() => []);
  const staging = { folder, isInDoubt: !/^local(\[|$)/.test(master?.value ?? '') };
  if (!existsSync(root)) return staging;
  const marker = `${folder}/marker-${randomUUID()}`;
  try {
    await mkdir(mountedPath(folder) as string, { recursive: true });
    // Spark may run as another user, who needs the rights that the root gives.
    await chmod(mountedPath(folder) as string, (await stat(root)).mode);
    await writeFile(mountedPath(marker) as string, '');
    await session.perform({
      kind: 'describe',
      frame: { kind: 'read', format: 'text', paths: [escapeHadoopGlob(marker)] },
    });
    return { ...staging, shelf: mountedShelf };
  } catch {
    await rm(mountedPath(marker) as string, { force: true }).catch(() => {});
    return staging;
  }
}

/** Spark removes what the client cannot reach or may not delete. A platform's run reads the folder until it ends. */
export async function closeAndRemove(session: SparkSession, { folder, shelf }: Staging): Promise<void> {
  if (shelf && shelf !== mountedShelf) return session.close().then(() => shelf.remove(folder));
  const askSpark = (): Promise<unknown> => session.perform({ kind: 'remove', folder });
  await (shelf?.remove(folder).catch(askSpark) ?? askSpark()).finally(() => session.close());
}
