import { randomUUID } from 'node:crypto';
import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';

/** Tells this home from one at the same path on another machine. It is a folder's name, so no reader sees half of it. */
export async function homeId(home: string): Promise<string> {
  const folder = join(home, 'id-1');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const first = async (): Promise<string | undefined> =>
    (await readdir(folder)).filter((name) => /^\d/.test(name)).sort()[0];
  if ((await first()) === undefined) await mkdir(join(folder, `${Date.now()}-${randomUUID()}`), { mode: 0o700 });
  return (await first()) as string;
}
