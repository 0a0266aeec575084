import { checkName } from '../../catalog/catalog.js';
import { warning } from '../../catalog/damaged-entry.js';
import { refuseIfCached } from '../../catalog/remove-registered.js';
import { type RegisteredTarget, targets } from '../../catalog/targets.js';
import { toQuadrilleError } from '../../errors/describe-error.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { redactSecrets } from '../../errors/redact-secrets.js';
import type { HomeOption } from '../../files/home.js';
import type { ListOptions } from '../../options/catalog.js';
import type { ConnectionOptions, StoreKind } from '../../options/connection.js';
import type { AddTargetOptions, TargetOptions } from '../../options/targets.js';
import { removeStore } from '../../writeback/embedded/change-store.js';
import { embeddedGraphSizes } from '../../writeback/embedded/read-embedded.js';
import { isFileTarget } from '../../writeback/file/file-format.js';
import { givenConnection, refuseUnusedConnection } from '../../writeback/refuse-unused-connection.js';
import { embeddedTarget, isInputName, localStore, resolveTarget } from '../../writeback/resolve-target.js';
import {
  type Balance,
  balanceOf,
  checkShardNames,
  createShardTable,
  refuseIfHolding,
  refuseIfShard,
  removeShardTable,
} from '../../writeback/shards/shard-registry.js';
import { checkEndpoints } from '../../writeback/store/check-write-access.js';
import { httpUrl, loginInUrl, resolveStore } from '../../writeback/store/resolve-store.js';
import { StoreClient } from '../../writeback/store/store-client.js';
import type { SparqlStore } from '../../writeback/target.js';

/** What may be shown of a target. */
export interface TargetSummary extends Partial<Balance> {
  readonly name: string;
  readonly kind: StoreKind | 'embedded' | 'sharded';
  /** A store's URL, an embedded store's folder, or the names of the shards. */
  readonly location: string;
  /** The user's name, or `token`. */
  readonly login?: string;
}

async function summaryOf(
  { name, url, kind = 'generic', username, token, sharded }: RegisteredTarget,
  options: HomeOption,
): Promise<TargetSummary> {
  if (sharded) {
    const balance = await balanceOf(name, options);
    return { name, kind: 'sharded', location: String(balance.shards.map((shard) => shard.name)), ...balance };
  }
  if (url === undefined) return { name, kind: 'embedded', location: embeddedTarget(name, options).folder };
  return { name, kind, location: redactSecrets(url), login: token === undefined ? username : 'token' };
}

export async function addTarget(
  name: string,
  url: string | undefined,
  options: AddTargetOptions,
): Promise<TargetSummary> {
  checkName(name, 'target');
  if (name === localStore) throw usage(`"${name}" always exists.`, 'Choose another name.');
  if (isFileTarget(name) || isInputName(name))
    throw usage(`"${name}" would be taken for a file.`, 'Choose another name.');
  const old = await targets.find(name, options);
  if (old && !options.overwrite) await targets.put(old, options);
  const { shards } = options;
  const entry = shards
    ? await shardedEntry(name, url, shards, options)
    : url === undefined
      ? embeddedEntry(name, options)
      : await storeEntry(name, url, options);
  if (old && (old.url !== entry.url || old.sharded || shards)) await refuseIfInUse(old, options);
  if (shards) await createShardTable(name, shards, options);
  await targets.put(entry, options);
  return summaryOf(entry, options);
}

async function shardedEntry(
  name: string,
  url: string | undefined,
  shards: readonly string[],
  options: TargetOptions,
): Promise<RegisteredTarget> {
  if (url !== undefined || givenConnection(options).length > 0) {
    throw usage(
      'A sharded target has no URL, kind, login or other connection setting of its own.',
      'Register those with each of its stores.',
    );
  }
  if (shards.includes(name)) throw usage(`"${name}" cannot be its own shard.`, 'Choose another name.');
  await checkShardNames(shards, options);
  return { name, sharded: true };
}

function embeddedEntry(name: string, options: TargetOptions): RegisteredTarget {
  if (givenConnection(options).length === 0) return { name };
  throw usage(
    'A target with no URL is an embedded store, which has no kind, login or other connection setting.',
    "Give the store's URL after its name.",
  );
}

async function storeEntry(name: string, url: string, options: AddTargetOptions): Promise<RegisteredTarget> {
  const { kind, token, runAs, queryEndpoint, updateEndpoint, graphStoreEndpoint, batchBytes, timeoutSeconds, retries } =
    options;
  const { username, password } = options.username || token ? options : { ...options, ...loginInUrl(httpUrl(url)) };
  if (options.check === false && !kind) throw usage('Without a check, the kind of store is unknown.', 'Give --kind.');
  const given = { kind, username, password, token, runAs, batchBytes, timeoutSeconds, retries };
  const endpoints = { queryEndpoint, updateEndpoint, graphStoreEndpoint };
  const target = await resolveStore(
    { name, url, ...given, ...endpoints },
    { caFile: options.caFile, signal: options.signal },
  );
  return {
    name,
    url: target.url,
    ...given,
    kind: target.profile,
    caFile: target.caFile,
    queryEndpoint: queryEndpoint && target.endpoints.query,
    updateEndpoint: updateEndpoint && target.endpoints.update,
    graphStoreEndpoint: graphStoreEndpoint && target.endpoints.graphStore,
    digest: options.check === false ? undefined : await checkStore(target, options),
  };
}

/** Gives whether the store asks for Digest. */
async function checkStore(target: SparqlStore, { signal }: TargetOptions): Promise<boolean> {
  const client = new StoreClient(target, { signal });
  await checkEndpoints(client);
  return client.usesDigest();
}

export async function listTargets(options: ListOptions): Promise<TargetSummary[]> {
  const listing = warning(options);
  const summaries: TargetSummary[] = [];
  for (const entry of [{ name: localStore }, ...(await targets.list(listing))]) {
    try {
      summaries.push(await summaryOf(entry, options));
    } catch (error) {
      listing.onDamaged(toQuadrilleError(error));
    }
  }
  return summaries;
}

export async function testTarget(db: string, options: TargetOptions & ConnectionOptions): Promise<string> {
  await refuseUnusedConnection([db], options);
  const target = await resolveTarget(db, options);
  if (target.kind === 'embedded') {
    const sizes = Object.values(await embeddedGraphSizes(target.folder));
    return `An embedded store in ${target.folder}, with ${sizes.reduce((sum, size) => sum + size, 0)} triples in ${sizes.length} graphs.`;
  }
  if (target.kind === 'sharded') {
    return (await Promise.all(target.stores.map((store) => testStore(store, options)))).join('\n');
  }
  if (target.kind !== 'store') throw usage(`${db} is not a store.`, "Give a registered name or a store's URL.");
  return testStore(target, options);
}

async function testStore(target: SparqlStore, options: TargetOptions): Promise<string> {
  const digest = await checkStore(target, options);
  const login =
    target.login?.kind === 'password' ? ` as ${target.login.username}, by ${digest ? 'Digest' : 'Basic'}` : '';
  return `The ${target.profile} store at ${redactSecrets(target.url)} can be read and written${login}.`;
}

export async function removeTarget(name: string, options: HomeOption & { readonly force?: boolean }): Promise<void> {
  if (name === localStore)
    throw usage(`"${name}" always exists.`, 'To empty a graph, replace it with --remove-all --allow-shrink.');
  const entry = await targets.get(name, options);
  await refuseIfInUse(entry, options);
  await targets.remove(name, options);
  if (entry.sharded) await removeShardTable(name, options);
  else if (entry.url === undefined) await removeStore(embeddedTarget(name, options).folder);
}

async function refuseIfInUse(
  { name, url, sharded }: RegisteredTarget,
  options: HomeOption & { readonly force?: boolean },
): Promise<void> {
  await refuseIfCached(`The target "${name}"`, (cache) => cache.target === name, options);
  if (url !== undefined) return refuseIfShard(name, options);
  if (options.force) return;
  if (sharded) return refuseIfHolding(name, options);
  if (Object.keys(await embeddedGraphSizes(embeddedTarget(name, options).folder)).length === 0) return;
  throw new QuadrilleError('in-use', `The embedded store "${name}" holds data, which would be lost.`, {
    hint: `To delete it, run: quadrille target remove --force ${name}`,
  });
}

const usage = (message: string, hint: string): QuadrilleError =>
  new QuadrilleError('bad-target', message, { kind: 'usage', hint });
