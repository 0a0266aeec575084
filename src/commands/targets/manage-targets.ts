import { checkName } from '../../catalog/catalog.js';
import { warning } from '../../catalog/damaged-entry.js';
import { refuseIfCached } from '../../catalog/remove-registered.js';
import { type RegisteredTarget, targets } from '../../catalog/targets.js';
import { toQuadrilleError } from '../../errors/describe-error.js';
import type { HomeOption } from '../../files/home.js';
import type { ListOptions } from '../../options/catalog.js';
import type { ConnectionOptions } from '../../options/connection.js';
import type { AddTargetOptions, TargetOptions } from '../../options/targets.js';
import { isOutputName, registryOf } from '../../writeback/kinds.js';
import { refuseUnusedConnection } from '../../writeback/refuse-unused-connection.js';
import type { TargetSummary } from '../../writeback/registry.js';
import { badTarget } from '../../writeback/registry.js';
import { isInputName, localStore, resolveTarget } from '../../writeback/resolve-target.js';
import { refuseIfShard } from '../../writeback/shards/shard-registry.js';

export async function addTarget(
  name: string,
  url: string | undefined,
  options: AddTargetOptions,
): Promise<TargetSummary> {
  checkName(name, 'target');
  if (name === localStore) throw badTarget(`"${name}" always exists.`, 'Choose another name.');
  if (isOutputName(name) || isInputName(name))
    throw badTarget(`"${name}" would be taken for a file.`, 'Choose another name.');
  const old = await targets.find(name, options);
  if (old && !options.overwrite) await targets.put(old, options);
  const registry = await registryOf({ name, url, sharded: options.shards !== undefined });
  const entry = await registry.entry(name, url, options);
  // What a registry creates is made afresh, even under the same settings.
  if (old && (old.url !== entry.url || registry.create || (await registryOf(old)).create))
    await refuseIfInUse(old, options);
  await registry.create?.(name, options);
  await targets.put(entry, options);
  return registry.describe(entry, options);
}

export async function listTargets(options: ListOptions): Promise<TargetSummary[]> {
  const listing = warning(options);
  const summaries: TargetSummary[] = [];
  for (const entry of [{ name: localStore }, ...(await targets.list(listing))]) {
    try {
      summaries.push(await (await registryOf(entry)).describe(entry, options));
    } catch (error) {
      listing.onDamaged(toQuadrilleError(error));
    }
  }
  return summaries;
}

export async function testTarget(db: string, options: TargetOptions & ConnectionOptions): Promise<string> {
  await refuseUnusedConnection([db], options);
  const target = await resolveTarget(db, options);
  if (!target.test) throw badTarget(`${db} is not a store.`, "Give a registered name or a store's URL.");
  return target.test(options.signal);
}

export async function removeTarget(name: string, options: HomeOption & { readonly force?: boolean }): Promise<void> {
  if (name === localStore)
    throw badTarget(`"${name}" always exists.`, 'To empty a graph, replace it with --remove-all --allow-shrink.');
  const entry = await targets.get(name, options);
  await refuseIfInUse(entry, options);
  await targets.remove(name, options);
  await (await registryOf(entry)).remove?.(name, options);
}

async function refuseIfInUse(
  entry: RegisteredTarget,
  options: HomeOption & { readonly force?: boolean },
): Promise<void> {
  const { name } = entry;
  await refuseIfCached(`The target "${name}"`, (cache) => cache.target === name, options);
  await refuseIfShard(entry, options);
  if (!options.force) await (await registryOf(entry)).refuseIfHolding?.(name, options);
}
