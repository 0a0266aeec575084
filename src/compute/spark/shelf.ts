import { copyFile, mkdir, readdir, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { QuadrilleError } from '../../errors/quadrille-error.js';

/** The staging storage, as the client reaches it without Spark. Paths are spelt as Spark spells them. */
export interface Shelf {
  /** The names of the files directly in a folder. */
  list(folder: string): Promise<string[]>;
  download(path: string, file: string): Promise<void>;
  upload(file: string, path: string): Promise<void>;
  remove(folder: string): Promise<void>;
}

export interface Staging {
  /** The job's own folder in `spark.staging.dir`. */
  readonly folder: string;
  /** Absent where the client cannot reach the folder. */
  readonly shelf?: Shelf;
  /** Set for a plain path on a cluster of several machines, which may not share it. */
  readonly isInDoubt?: boolean;
}

/** Where a path of Spark's would be on this machine, unless its scheme names other storage. */
export function mountedPath(path: string): string | undefined {
  if (path.startsWith('file:')) return path.replace(/^file:\/*/, '/');
  return /^[a-z][\w+.-]+:/i.test(path) ? undefined : path;
}

const mounted = (path: string): string => mountedPath(path) as string;

/** A folder that the client and the cluster have at the same path. */
export const mountedShelf: Shelf = {
  list: (folder) => readdir(mounted(folder)),
  download: (path, file) => copyFile(mounted(path), file),
  async upload(file, path) {
    await mkdir(dirname(mounted(path)), { recursive: true });
    await copyFile(file, mounted(path));
  },
  remove: (folder) => rm(mounted(folder), { recursive: true, force: true, maxRetries: 5 }),
};

export function jobFolder(root: string, id: string): string {
  if (root.startsWith('/') || mountedPath(root) !== root) return `${root.replace(/\/+$/, '')}/${id}`;
  throw new QuadrilleError('bad-compute', `spark.staging.dir is the relative path "${root}".`, {
    hint: 'Give an absolute path or a URL, which means the same on every machine.',
  });
}
