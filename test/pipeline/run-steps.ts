import { readFileSync } from 'node:fs';
import { pipe } from '../../src/index.js';
import { sortedLines } from '../support/graphs.js';
import { asLines } from '../support/quads.js';
import { scratch } from '../support/scratch.js';

export const prefixes = { e: 'http://e/', f: 'http://f.example/' };

/** Runs `steps`, in which `$name` is a file of those rows. Gives the sorted lines, with blank nodes as they were named. */
export async function runSteps(steps: string, inputs: Record<string, string[][]>, options = {}) {
  const path = scratch(
    Object.fromEntries(Object.entries(inputs).map(([name, rows]) => [`${name}.nq`, asLines(rows).join('\n')])),
  );
  const text = steps.replace(/\$(\w+)/g, (_, name) => path(`${name}.nq`));
  await pipe(`${text} @write ${path('out.nq')}`, { prefixes, ...options });
  return sortedLines(readFileSync(path('out.nq'), 'utf8').replace(/_:f[\da-fx]+_/g, '_:'));
}
