import type { HomeOption } from '../files/home.js';
import type { ProxyOptions, RunningProxy } from '../proxy/start-proxy.js';

export type { ProxyOptions, RunningProxy };

/** Serves each target at `/NAME/sparql`, `/NAME/query` and `/NAME/update`, and the jobs page at `/`. */
export async function startProxy(options: ProxyOptions = {}): Promise<RunningProxy> {
  return (await import('../proxy/start-proxy.js')).startProxy(options);
}

/** The proxy's own token: `$QUADRILLE_TOKEN`, or one that is generated at first use and kept. */
export async function proxyToken(options: HomeOption = {}): Promise<string> {
  return (await import('../proxy/proxy-token.js')).proxyToken(options);
}
