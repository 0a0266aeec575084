import type { RebalanceResult } from '../commands/targets/rebalance-target.js';
import type { ListOptions } from '../options/catalog.js';
import { listOptions } from '../options/catalog.js';
import type { OptionsOf } from '../options/schema.js';
import type { AddTargetOptions, RebalanceOptions, TargetOptions } from '../options/targets.js';
import { addTargetOptions, rebalanceOptions, removeTargetOptions, testTargetOptions } from '../options/targets.js';
import { text } from '../options/value-rules.js';
import type { TargetSummary } from '../writeback/registry.js';
import { checkArgument, checkOptions } from './check-options.js';

export { type ConnectionOptions, type StoreKind, storeKinds } from '../options/connection.js';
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
  checkOptions(options, addTargetOptions);
  return (await load()).addTarget(name, url, options);
}

/** The registered targets and `local`, with no secrets. */
export async function listTargets(options: ListOptions = {}): Promise<TargetSummary[]> {
  checkOptions(options, listOptions);
  return (await load()).listTargets(options);
}

/** Checks that a store, by name or URL, can be read and written. Gives a sentence on what it found. */
export async function testTarget(db: string, options: OptionsOf<typeof testTargetOptions> = {}): Promise<string> {
  checkArgument('db', db, text);
  checkOptions(options, testTargetOptions);
  return (await load()).testTarget(db, options);
}

/** Forgets a target. A store's data stays. An embedded store is deleted, which takes `force` unless it is empty. */
export async function removeTarget(name: string, options: OptionsOf<typeof removeTargetOptions> = {}): Promise<void> {
  checkArgument('name', name, text);
  checkOptions(options, removeTargetOptions);
  return (await load()).removeTarget(name, options);
}

/**
 * Gives a sharded target other stores, and moves only the subjects that have to move. It copies, verifies and then
 * deletes, so an interruption loses nothing, and the same call finishes it.
 */
export async function rebalanceTarget(name: string, options: RebalanceOptions = {}): Promise<RebalanceResult> {
  checkArgument('name', name, text);
  checkOptions(options, rebalanceOptions);
  return (await import('../commands/targets/rebalance-target.js')).rebalanceTarget(name, options);
}
