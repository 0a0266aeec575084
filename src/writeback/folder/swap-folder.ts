import { existsSync, renameSync, rmdirSync } from 'node:fs';
import { readdir, readlink, realpath, rename, rmdir, unlink } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { ifMissing } from '../../files/if-missing.js';
import { entriesOf, ownContents } from './check-folder-target.js';

/** Where the old folder waits while `staged`, a name from `temporaryBeside`, takes its place. */
export const asideFor = (staged: string): string => `${staged}.old`;

/**
 * No portable call exchanges two folders, so this takes two renames, with nothing awaited between them.
 * Unless `isReplace`, it fails on a folder that holds anything.
 */
export function swapFolder(staged: string, folder: string, isReplace: boolean): void {
  if (isReplace) renameSync(folder, asideFor(staged));
  else if (existsSync(folder)) rmdirSync(folder);
  try {
    renameSync(staged, folder);
  } catch (error) {
    if (isReplace && !existsSync(folder)) renameSync(asideFor(staged), folder);
    throw error;
  }
}

/** Gives the real path of a target, with the old folder put back if a job was killed between its two renames. */
export async function settledFolder(path: string): Promise<string> {
  const real = await realpath(path).catch(ifMissing(undefined));
  if (real) return real;
  const [parent, link] = await Promise.all([realpath(dirname(path)), readlink(path).catch(ifMissing(undefined))]);
  if (link) return settledFolder(resolve(parent, link));
  const folder = join(parent, basename(path));
  const prefix = `.${basename(path)}.`;
  // Only there do a staged folder and the one that it replaces both exist.
  const staged = (await readdir(parent))
    .filter((name) => name.startsWith(prefix) && /^[0-9a-f]{8}\.part$/.test(name.slice(prefix.length)))
    .map((name) => join(parent, name))
    .find((one) => existsSync(asideFor(one)));
  if (staged) await rename(asideFor(staged), folder);
  return folder;
}

/** Removes a replaced folder file by file. Fails, and removes nothing, if it has come to hold another's file. */
export async function removeReplaced(folder: string): Promise<void> {
  const entries = await entriesOf(folder);
  await ownContents(folder, entries);
  await Promise.all([...entries.keys()].map((name) => unlink(join(folder, name))));
  await rmdir(folder);
}
