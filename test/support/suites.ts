import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** The folder of a public test suite. Where it is absent, says so and gives undefined. */
export function suiteFolder(name: string) {
  const folder = resolve(process.env.QUADRILLE_SUITES ?? '../shared/data', name);
  if (existsSync(folder)) return folder;
  console.warn(`Skipping the ${name} suite: set QUADRILLE_SUITES to the folder that holds it.`);
  return undefined;
}
