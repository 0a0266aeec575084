import type { GraphArgument } from '../commands/graph/virtual-graph-of.js';
import type { Preview } from '../commands/preview-virtual-graph.js';
import { rethrow } from '../errors/describe-error.js';
import { QuadrilleError } from '../errors/quadrille-error.js';
import type { JobResult } from '../jobs/job.js';
import { type ImportOptions, importOptions } from '../options/graphs.js';
import { text } from '../options/value-rules.js';
import type { Prefixes } from '../rdf/vocabulary.js';
import { checkArgument, checkOptions } from './check-options.js';

export type { MappingText, VirtualGraph } from '../commands/graph/virtual-graph.js';
export type { GraphArgument } from '../commands/graph/virtual-graph-of.js';
export type { Preview } from '../commands/preview-virtual-graph.js';
export type { ImportOptions, VirtualGraphOptions } from '../options/graphs.js';
export type { Prefixes } from '../rdf/vocabulary.js';

/**
 * Maps a source to RDF and writes it to `db`: a registered target, a store's URL, a file, or `-`.
 * Every value is converted and checked before the target changes, and a failure leaves it as it was.
 */
export async function importVirtualGraph(
  db: string,
  graph: GraphArgument,
  options: ImportOptions = {},
): Promise<JobResult> {
  if (!db) throw new QuadrilleError('not-a-target', 'No target was given.', { kind: 'usage' });
  checkArgument('db', db, text);
  checkOptions(options, importOptions);
  return (await import('../commands/import-virtual-graph.js')).importVirtualGraph(db, graph, options).catch(rethrow);
}

/** Shows what an import would do, from the first rows of its source. It writes to no target. */
export async function previewVirtualGraph(graph: GraphArgument, options: ImportOptions = {}): Promise<Preview> {
  checkOptions(options, importOptions);
  return (await import('../commands/preview-virtual-graph.js')).previewVirtualGraph(graph, options).catch(rethrow);
}

/** The prefixes that a Turtle file declares, for the option `prefixes`. */
export async function readPrefixes(file: string): Promise<Prefixes> {
  checkArgument('file', file, text);
  return (await import('../commands/graph/read-prefixes.js')).readPrefixes(file);
}
