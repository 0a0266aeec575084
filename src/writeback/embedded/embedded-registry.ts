import { QuadrilleError } from '../../errors/quadrille-error.js';
import { givenConnection } from '../given-connection.js';
import type { Registry } from '../registry.js';
import { badTarget } from '../registry.js';
import { removeStore } from './change-store.js';
import { embeddedTarget } from './embedded-target.js';
import { embeddedGraphSizes } from './read-embedded.js';

export const embeddedRegistry: Registry = {
  async entry(name, _url, options) {
    if (givenConnection(options).length === 0) return { name };
    throw badTarget(
      'A target with no URL is an embedded store, which has no kind, login or other connection setting.',
      "Give the store's URL after its name.",
    );
  },
  open: async ({ name }, options) => embeddedTarget(name, options),
  describe: async ({ name }, options) => ({ name, kind: 'embedded', location: embeddedTarget(name, options).folder }),
  async refuseIfHolding(name, options) {
    if (Object.keys(await embeddedGraphSizes(embeddedTarget(name, options).folder)).length === 0) return;
    throw new QuadrilleError('in-use', `The embedded store "${name}" holds data, which would be lost.`, {
      hint: `To delete it, run: quadrille target remove --force ${name}`,
    });
  },
  remove: (name, options) => removeStore(embeddedTarget(name, options).folder),
};
