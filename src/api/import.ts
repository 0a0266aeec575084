import { readPrefixes as readPrefixFile } from '../commands/graph/read-prefixes.js';
import type { VirtualGraph } from '../commands/graph/virtual-graph.js';
import { type GraphArgument, virtualGraphOf } from '../commands/graph/virtual-graph-of.js';
import { importVirtualGraph as importGraph } from '../commands/import-virtual-graph.js';
import { refuseUnusedPartitions } from '../commands/materialize/refuse-unused-partitions.js';
import type { Preview } from '../commands/preview-virtual-graph.js';
import { rethrow } from '../errors/describe-error.js';
import { QuadrilleError } from '../errors/quadrille-error.js';
import type { JobResult } from '../jobs/job.js';
import { type ImportOptions, importOptions } from '../options/graphs.js';
import { text } from '../options/value-rules.js';
import type { Prefixes } from '../rdf/vocabulary.js';
import { refuseUnusedConnection } from '../writeback/refuse-unused-connection.js';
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
  await refuseUnusedConnection([db], options);
  return importGraph(db, await graphToRead(graph, options), options).catch(rethrow);
}

/** Shows what an import would do, from the first rows of its source. It writes to no target. */
export async function previewVirtualGraph(graph: GraphArgument, options: ImportOptions = {}): Promise<Preview> {
  checkOptions(options, importOptions);
  const preview = await import('../commands/preview-virtual-graph.js');
  return preview.previewVirtualGraph(await graphToRead(graph, options), options);
}

/** The prefixes that a Turtle file declares, for the option `prefixes`. */
export async function readPrefixes(file: string): Promise<Prefixes> {
  checkArgument('file', file, text);
  return readPrefixFile(file);
}

async function graphToRead(argument: GraphArgument, options: ImportOptions): Promise<VirtualGraph> {
  const graph = await virtualGraphOf(argument, options).catch(rethrow);
  await refuseUnusedPartitions(graph, options);
  return graph;
}
