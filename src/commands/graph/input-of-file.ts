import { expandInputs } from '../../sources/bytes/expand-inputs.js';
import { absoluteInput } from './virtual-graph.js';

/** Gives, for a file's absolute path, the first of these paths, globs and folders that finds it. */
export async function inputOfFile(names: readonly string[]): Promise<(path: string) => string> {
  const inputs = names.map(absoluteInput);
  const listed = new Map<string, string>();
  const unlisted: string[] = [];
  for (const name of names) {
    const files = names.length > 1 ? await expandInputs([name]).catch(() => []) : [];
    if (files.length === 0) unlisted.push(absoluteInput(name));
    for (const path of files.map(absoluteInput)) if (!listed.has(path)) listed.set(path, absoluteInput(name));
  }
  // A folder, or what only a cluster can list, is told by how its paths start.
  const starts = (path: string, input: string): boolean =>
    `${path}/`.startsWith(`${input}/`.replace(/[*?[{].*|(?<=\/)\/$/s, ''));
  return (path) =>
    listed.get(path) ?? unlisted.find((input) => starts(path, input)) ?? (inputs.length === 1 ? inputs.join() : path);
}
