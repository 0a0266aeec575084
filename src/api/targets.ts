import type { ConnectionOptions } from '../catalog/connection.js';
import type { ListOptions } from '../catalog/damaged-entry.js';
import type { AddTargetOptions, TargetOptions, TargetSummary } from '../commands/targets/manage-targets.js';
import type { RebalanceOptions, RebalanceResult } from '../commands/targets/rebalance-target.js';
import type { HomeOption } from '../files/home.js';
import { checkArgument, checkOptions } from './check-options.js';
import * as groups from './option-groups.js';
import { flag, text, texts } from './value-rules.js';

export { type ConnectionOptions, type StoreKind, storeKinds } from '../catalog/connection.js';
export type { AddTargetOptions, RebalanceOptions, RebalanceResult, TargetOptions, TargetSummary };

const load = () => import('../commands/targets/manage-targets.js');

/**
 * Registers the store at `url`, once it has found its kind and proved the right to write. With no URL, it makes an
 * embedded store, or with `shards` a sharded target.
 * A password or a token may be an `${ENV}` reference, which is kept as one.
 */
export async function addTarget(name: string, url?: string, options: AddTargetOptions = {}): Promise<TargetSummary> {
  checkArgument('name', name, text);
  if (url !== undefined) checkArgument('url', url, text);
  checkOptions(options, { ...groups.cancellable, ...groups.store, overwrite: flag, check: flag, shards: texts });
  return (await load()).addTarget(name, url, options);
}

/** The registered targets and `local`, with no secrets. */
export async function listTargets(options: ListOptions = {}): Promise<TargetSummary[]> {
  checkOptions(options, groups.listing);
  return (await load()).listTargets(options);
}

/** Checks that a store, by name or URL, can be read and written. Gives a sentence on what it found. */
export async function testTarget(db: string, options: TargetOptions & ConnectionOptions = {}): Promise<string> {
  checkArgument('db', db, text);
  checkOptions(options, { ...groups.cancellable, ...groups.connection });
  return (await load()).testTarget(db, options);
}

/** Forgets a target. A store's data stays. An embedded store is deleted, which takes `force` unless it is empty. */
export async function removeTarget(
  name: string,
  options: HomeOption & { readonly force?: boolean } = {},
): Promise<void> {
  checkArgument('name', name, text);
  checkOptions(options, { ...groups.home, force: flag });
  return (await load()).removeTarget(name, options);
}

/**
 * Gives a sharded target other stores, and moves only the subjects that have to move. It copies, verifies and then
 * deletes, so an interruption loses nothing, and the same call finishes it.
 */
export async function rebalanceTarget(name: string, options: RebalanceOptions = {}): Promise<RebalanceResult> {
  checkArgument('name', name, text);
  checkOptions(options, { ...groups.job, ...groups.login, ...groups.requests, shards: texts, rebuild: flag });
  return (await import('../commands/targets/rebalance-target.js')).rebalanceTarget(name, options);
}
