import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export const runnerModule = 'quadrille_runner';

export function runnerPath(): string {
  const root = dirname(createRequire(import.meta.url).resolve('quadrille/package.json'));
  return join(root, 'assets', `${runnerModule}.py`);
}
