import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** The folder of a public test suite. Where it is absent, says so and gives undefined, or under CI fails. */
export function suiteFolder(name: string) {
  const folder = resolve(process.env.QUADRILLE_SUITES ?? '../shared/data', name);
  if (existsSync(folder)) return folder;
  const advice = 'set QUADRILLE_SUITES to the folder that holds it.';
  if (process.env.CI === 'true') throw new Error(`The ${name} suite is not at ${folder}: ${advice}`);
  console.warn(`Skipping the ${name} suite: ${advice}`);
  return undefined;
}
