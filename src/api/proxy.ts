import type { HomeOption } from '../files/home.js';
import { home } from '../options/jobs.js';
import type { ProxyOptions } from '../options/proxy.js';
import { proxyOptions } from '../options/proxy.js';
import type { RunningProxy } from '../proxy/start-proxy.js';
import { checkOptions } from './check-options.js';

export type { ProxyOptions, RunningProxy };

/** Serves each target at `/NAME/sparql`, `/NAME/query` and `/NAME/update`, and the jobs page at `/`. */
export async function startProxy(options: ProxyOptions = {}): Promise<RunningProxy> {
  checkOptions(options, proxyOptions);
  return (await import('../proxy/start-proxy.js')).startProxy(options);
}

/** The proxy's own token: `$QUADRILLE_TOKEN`, or one that is generated at first use and kept. */
export async function proxyToken(options: HomeOption = {}): Promise<string> {
  checkOptions(options, home);
  return (await import('../proxy/proxy-token.js')).proxyToken(options);
}
