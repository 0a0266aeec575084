import { existsSync, mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A new folder with these files, removed after the test file. Gives a function from a name to its path. */
export function scratch(files: Record<string, string | Uint8Array> = {}) {
  const folder = mkdtempSync(join(process.env.QUADRILLE_TEST_SCRATCH as string, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return (name = '') => join(folder, name);
}

/** A new folder that nothing can be renamed into from `scratch`, where the machine has one. It lasts for the test. */
export function otherFileSystem() {
  if (!existsSync('/dev/shm') || statSync('/dev/shm').dev === statSync(scratch()()).dev) return undefined;
  const folder = mkdtempSync('/dev/shm/quadrille-test-');
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
