import type { CheckOptions, MappingCheck } from '../commands/authoring/check-mapping.js';
import type { VirtualGraphOptions } from '../commands/graph/virtual-graph.js';
import { type GraphArgument, virtualGraphOf } from '../commands/graph/virtual-graph-of.js';
import { rethrow } from '../errors/describe-error.js';
import { checkOptions } from './check-options.js';
import * as groups from './option-groups.js';
import { wholeFrom } from './value-rules.js';

export type { CheckOptions, MappingCheck, Problem } from '../commands/authoring/check-mapping.js';

/**
 * A commented SMS2 mapping to start from, for files or a database. For CSV, Parquet and databases it gives the same
 * graph as an import with no mapping.
 */
export async function generateMapping(
  source: GraphArgument,
  options: VirtualGraphOptions & { readonly signal?: AbortSignal } = {},
): Promise<string> {
  checkOptions(options, { ...groups.virtualGraph, ...groups.cancellable });
  const generate = await import('../commands/authoring/generate-mapping.js');
  return generate.generateMapping(await virtualGraphOf(source, options).catch(rethrow), options.signal).catch(rethrow);
}

/** Finds the unknown columns, bad SQL and bad values that would fail an import. It writes to no target. */
export async function checkMapping(
  graph: GraphArgument,
  options: CheckOptions & VirtualGraphOptions = {},
): Promise<MappingCheck> {
  checkOptions(options, { ...groups.job, ...groups.virtualGraph, ...groups.mapping, limit: wholeFrom(0) });
  const check = await import('../commands/authoring/check-mapping.js');
  return check.checkMapping(await virtualGraphOf(graph, options).catch(rethrow), options);
}
