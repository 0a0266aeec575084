import { createRequire } from 'node:module';
import { join } from 'node:path';

/** A file that ships in `assets/`. It is found from the package's root, since bundling moves the code. */
export const assetPath = (name: string): string =>
  join(createRequire(import.meta.url).resolve('quadrille/package.json'), '..', 'assets', name);
