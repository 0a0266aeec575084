import type { HomeOption } from '../files/home.js';
import type { ProxyOptions, RunningProxy } from '../proxy/start-proxy.js';
import { checkOptions } from './check-options.js';
import * as groups from './option-groups.js';
import { callback, positive, text, texts, textsByName, wholeFrom } from './value-rules.js';

export type { ProxyOptions, RunningProxy };

/** Serves each target at `/NAME/sparql`, `/NAME/query` and `/NAME/update`, and the jobs page at `/`. */
export async function startProxy(options: ProxyOptions = {}): Promise<RunningProxy> {
  checkOptions(options, {
    ...groups.home,
    ...groups.engine,
    port: wholeFrom(0),
    host: text,
    token: text,
    allowedHosts: texts,
    allowedOrigins: texts,
    maxBodyBytes: wholeFrom(1),
    queryTimeoutSeconds: positive,
    maxJobs: wholeFrom(1),
    refreshSeconds: positive,
    prefixes: textsByName,
    onError: callback,
  });
  return (await import('../proxy/start-proxy.js')).startProxy(options);
}

/** The proxy's own token: `$QUADRILLE_TOKEN`, or one that is generated at first use and kept. */
export async function proxyToken(options: HomeOption = {}): Promise<string> {
  checkOptions(options, groups.home);
  return (await import('../proxy/proxy-token.js')).proxyToken(options);
}
