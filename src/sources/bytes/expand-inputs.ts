import { stat } from 'node:fs/promises';
import { isAbsolute, resolve } from 'node:path';
import { QuadrilleError } from '../../errors/quadrille-error.js';

/** The files that paths and globs name, sorted, each once. A file whose name looks like a glob is that file. */
export async function expandInputs(patterns: readonly string[]): Promise<string[]> {
  const paths = (await Promise.all(patterns.map(expand))).flat();
  return [...new Map(paths.map((path) => [resolve(path), path]))]
    .sort(([left], [right]) => (left < right ? -1 : 1))
    .map(([, path]) => path);
}

async function expand(pattern: string): Promise<string[]> {
  const found = await stat(pattern).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'EACCES') throw error;
  });
  if (found?.isDirectory()) {
    throw new QuadrilleError('no-input', `${pattern} is a folder.`, {
      hint: `Name its files, as in '${pattern.replace(/\/$/, '')}/*.csv'.`,
    });
  }
  if (found) return [pattern];
  const { glob, isDynamicPattern } = await import('tinyglobby');
  const isGlob = isDynamicPattern(pattern);
  const matches = isGlob ? await glob(pattern, { absolute: isAbsolute(pattern), expandDirectories: false }) : [];
  if (matches.length > 0) return matches;
  throw new QuadrilleError('no-input', isGlob ? `No file matches ${pattern}.` : `There is no file ${pattern}.`, {
    hint: 'Check the path.',
  });
}
