import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { QuadrilleError } from '../errors/quadrille-error.js';
import { hasExtension } from '../files/compression/compressions.js';
import { type HomeOption, homeFolder } from '../files/home.js';
import type { ConnectionOptions } from '../options/connection.js';
import { formats } from '../sources/files/formats.js';
import { isFileTarget } from './file/file-format.js';
import type { EmbeddedTarget, ShardedTarget, SparqlStore, Target } from './target.js';

export const isInputName = (name: string): boolean =>
  hasExtension(name, ['sms', 'sms2', 'properties', 'r2rml', 'rml', ...formats.flatMap(({ extensions }) => extensions)]);

const otherRdfFile = /\.(rdf|owl|xml|jsonld|n3|trix|hdt)(\.(gz|zst))?$/i;
const hostAndPort = /^[\w.-]+:\d+(\/|$)/;
/** Not by `URL`, which drops a port of 80 or 443 that was given. */
const originWithoutPort = /^https?:\/\/([^/?#]*@)?(\[[^\]]*\]|[^/?#:@]+)(?=[/?#]|$)/i;

/** The embedded store that always exists. */
export const localStore = 'local';

export const embeddedTarget = (name: string, options: HomeOption): EmbeddedTarget => ({
  kind: 'embedded',
  name,
  folder: join(homeFolder(options), 'stores', name),
});

type ResolveOptions = ConnectionOptions & HomeOption & { readonly signal?: AbortSignal };

/** What the DB argument names. A store whose kind is not known yet is asked. */
export async function resolveTarget(db: string, options: ResolveOptions = {}): Promise<Target> {
  if (db === '-') return { kind: 'stdout' };
  if (/^https?:\/\//i.test(db)) return (await import('./store/resolve-store.js')).resolveStore({ url: db }, options);
  if (/^[a-z][a-z0-9+.-]+:\/\//i.test(db) || isInputName(db)) throw notATarget(db);
  if (options.server !== undefined) {
    if (isFileTarget(db) && existsSync(db)) throw notATarget(db);
    const url = `${options.server.replace(originWithoutPort, '$&:5820').replace(/\/+$/, '')}/${encodeURIComponent(db)}`;
    return (await import('./store/resolve-store.js')).resolveStore({ url, kind: 'stardog' }, options);
  }
  if (isFileTarget(db)) return { kind: 'file', path: resolve(db) };
  if (/[/\\:]/.test(db)) throw notATarget(db);
  return registeredTarget(db, options).catch((error) => {
    if (error.code !== 'unknown-target') throw error;
    if (otherRdfFile.test(db)) throw notATarget(db);
    if (distance(db.toLowerCase(), localStore) > 2) throw error;
    throw new QuadrilleError(error.code, error.message, { hint: `Did you mean "${localStore}"?` });
  });
}

/** A name is never taken for a file or an address here. */
export async function registeredTarget(
  name: string,
  options: ResolveOptions,
): Promise<SparqlStore | EmbeddedTarget | ShardedTarget> {
  if (name === localStore) return embeddedTarget(name, options);
  const { url, sharded, ...registered } = await (await import('../catalog/targets.js')).targets.get(name, options);
  if (sharded) return (await import('./shards/shard-stores.js')).shardedTarget(name, options);
  if (url === undefined) return embeddedTarget(name, options);
  return (await import('./store/resolve-store.js')).resolveStore({ ...registered, url }, options);
}

function notATarget(db: string): QuadrilleError {
  return new QuadrilleError('not-a-target', `${JSON.stringify(db.replace(/\/\/.*@/, '//'))} cannot be a target.`, {
    kind: 'usage',
    hint: hostAndPort.test(db)
      ? "Start a store's URL with http:// or https://."
      : "The target comes first: a registered name, a store's http(s) URL, a file (.nt, .nq, .ttl or .trig, also .gz or .zst), or -.",
  });
}
