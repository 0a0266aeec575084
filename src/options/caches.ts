import type { LoginOptions } from './connection.js';
import { login } from './connection.js';
import type { ErrorPolicy } from './graphs.js';
import { computing, errorPolicy, partitioning, piping, shaping, tolerance } from './graphs.js';
import type { JobOptions } from './jobs.js';
import { job, smallJob } from './jobs.js';
import { type OptionsOf, option, reworded } from './schema.js';
import { flag, positive, text } from './value-rules.js';

const refreshing = {
  /** The proxy refreshes the cache this often. */
  refreshSeconds: option(
    positive,
    '--refresh-interval <time>',
    'how often quadrille serve refreshes it, such as 30s, 15m or 1d',
    { notation: 'time' },
  ),
  /** The text of a SPARQL update that runs in place of each refresh. */
  refreshScript: option(text, '--refresh-script <file>', 'a SPARQL update that runs in place of each refresh', {
    notation: 'textFile',
  }),
};

/** What each refresh reads its virtual graph with. */
export const cacheReading = { ...partitioning, ...tolerance, ...shaping, ...piping };

/** What a cache saves as it was given. */
export const cacheSettings = { ...cacheReading, ...refreshing };

const loading = {
  ...login,
  ...errorPolicy,
  ...job,
  /** Let the graph shrink to under half, or a mapping that gave rows last time give none. */
  allowShrink: option(flag, '--allow-shrink', 'let the graph shrink to under half, or a mapping give no rows'),
};

export const createCacheOptions = {
  ...loading,
  ...partitioning,
  graph: option(text, '-g, --graph <iri>', 'the virtual graph, as virtual://NAME', { isRequired: true }),
  /** A registered target. Default: `database`, else `local`. */
  target: option(text, '-t, --target <name>', 'a registered target (default: local)'),
  /** The only target through which the proxy answers from this cache. */
  database: option(text, '-d, --database <target>', 'the only target through which the proxy answers from it'),
  ...computing,
  ...reworded(cacheSettings, {
    allowUnbound: { flag: '--allow-unbound <variables>', help: 'accept these variables that name no column' },
    skolemize: { help: 'mint stable IRIs in place of blank nodes, so their changes travel as differences' },
    pipe: { help: 'pipeline steps that run before each write' },
  }),
  /** Register the cache, and leave it to the first refresh to fill it. */
  registerOnly: option(flag, '--register-only', 'leave it to the first refresh to fill it'),
};

export interface CreateCacheOptions
  extends JobOptions,
    LoginOptions,
    ErrorPolicy,
    OptionsOf<typeof computing & typeof shaping & typeof piping>,
    OptionsOf<typeof createCacheOptions> {
  /** The virtual graph, as `NAME` or `virtual://NAME`. */
  readonly graph: string;
}

export const refreshOptions = {
  ...loading,
  /** Replace the graph whole from its source, whatever changed, and in place of any script. */
  full: option(flag, '--full', 'replace the graph whole from its source'),
};

/** `onError` and `maxErrors` default to the cache's own. */
export interface RefreshOptions extends JobOptions, LoginOptions, ErrorPolicy, OptionsOf<typeof refreshOptions> {}

export const dropCacheOptions = {
  ...login,
  ...smallJob,
  /** Forget the cache and leave its graph, as for a target that is gone. */
  keepGraph: option(flag, '--keep-graph', 'leave the graph in its target'),
};

export interface DropCacheOptions extends JobOptions, LoginOptions, OptionsOf<typeof dropCacheOptions> {}
