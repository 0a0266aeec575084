import type { MappingCheck } from '../commands/authoring/check-mapping.js';
import type { GraphArgument } from '../commands/graph/virtual-graph-of.js';
import { rethrow } from '../errors/describe-error.js';
import type { CheckOptions } from '../options/graphs.js';
import { checkMappingOptions, generateOptions } from '../options/graphs.js';
import type { OptionsOf } from '../options/schema.js';
import { checkOptions } from './check-options.js';

export type { MappingCheck, Problem } from '../commands/authoring/check-mapping.js';
export type { CheckOptions } from '../options/graphs.js';

/**
 * A commented SMS2 mapping to start from, for files or a database. For CSV, Parquet and databases it gives the same
 * graph as an import with no mapping.
 */
export async function generateMapping(
  source: GraphArgument,
  options: OptionsOf<typeof generateOptions> = {},
): Promise<string> {
  checkOptions(options, generateOptions);
  return (await import('../commands/authoring/generate-mapping.js')).generateMapping(source, options).catch(rethrow);
}

/** Finds the unknown columns, bad SQL and bad values that would fail an import. It writes to no target. */
export async function checkMapping(graph: GraphArgument, options: CheckOptions = {}): Promise<MappingCheck> {
  checkOptions(options, checkMappingOptions);
  return (await import('../commands/authoring/check-mapping.js')).checkMapping(graph, options).catch(rethrow);
}
