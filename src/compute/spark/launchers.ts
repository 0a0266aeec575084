import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { Settings } from '../frame.js';
import type { Launch } from './session.js';

/** The first row whose key a compute has decides how it is launched. */
const launchers: readonly { readonly key: string; readonly value?: string; readonly load: () => Promise<Launch> }[] = [
  { key: 'spark.remote', load: async () => (await import('./connect/connect-session.js')).launchConnect },
  { key: 'spark.master', load: async () => (await import('./submit-session.js')).launchSubmit },
  { key: 'databricks.cluster.id', load: async () => (await import('./platforms/databricks.js')).launchDatabricks },
  {
    key: 'stardog.external.compute.platform',
    value: 'emr-serverless',
    load: async () => (await import('./platforms/emr-serverless.js').catch(missingSdk)).launchEmrServerless,
  },
];

export function launcherOf(properties: Settings): Promise<Launch> {
  const launcher = launchers.find(
    ({ key, value }) => properties[key] && (!value || value === properties[key].toLowerCase()),
  );
  if (launcher) return launcher.load();
  throw new QuadrilleError('bad-compute', 'These properties describe no compute.', {
    hint: `A compute has one of ${launchers.map(({ key, value }) => (value ? `${key}=${value}` : key)).join(', ')}.`,
  });
}

function missingSdk(cause: NodeJS.ErrnoException): never {
  if (cause.code !== 'ERR_MODULE_NOT_FOUND') throw cause;
  throw new QuadrilleError('no-aws-sdk', 'EMR Serverless needs the AWS SDK, which is not installed.', {
    hint: 'Install Quadrille with its optional dependencies.',
    cause,
  });
}
