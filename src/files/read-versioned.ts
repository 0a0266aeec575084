import { readFile } from 'node:fs/promises';
import { QuadrilleError } from '../errors/quadrille-error.js';

/** Reads one of our stored JSON files, or gives undefined where there is none. A newer format is refused. */
export async function readVersioned<Stored extends { readonly version: number }>(
  path: string,
  newestVersion: number,
  isWhole: (stored: Stored) => boolean = () => true,
): Promise<Stored | undefined> {
  let stored: Stored;
  try {
    stored = JSON.parse(await readFile(path, 'utf8'));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    // The parser's own message quotes the file, which may hold a password.
    throw error instanceof SyntaxError ? damaged(path) : error;
  }
  if (!Number.isInteger(stored?.version)) throw damaged(path);
  if (stored.version > newestVersion) {
    throw new QuadrilleError(
      'newer-format',
      `This file has format version ${stored.version}, and this release reads up to version ${newestVersion}.`,
      { place: { file: path }, hint: 'Upgrade Quadrille.' },
    );
  }
  if (!isWhole(stored)) throw damaged(path);
  return stored;
}

function damaged(file: string): QuadrilleError {
  return new QuadrilleError('damaged-file', 'This file is damaged, or Quadrille did not write it.', {
    place: { file },
    hint: 'Restore it from a backup, or move it away.',
  });
}
