import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { Settings } from '../../sql/cluster-engine.js';
import type { Launch } from './session.js';

/** The first row whose key a compute has decides how it is launched. */
const launchers: readonly { readonly key: string; readonly load: () => Promise<Launch> }[] = [
  { key: 'spark.remote', load: async () => (await import('./connect/connect-session.js')).launchConnect },
  { key: 'spark.master', load: async () => (await import('./submit-session.js')).launchSubmit },
];

export function launcherOf(properties: Settings): Promise<Launch> {
  const launcher = launchers.find(({ key }) => properties[key]);
  if (launcher) return launcher.load();
  throw new QuadrilleError('bad-compute', 'These properties describe no compute.', {
    hint: `A compute has one of ${launchers.map(({ key }) => key).join(', ')}.`,
  });
}
