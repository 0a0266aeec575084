import { readPrefixes as readPrefixFile } from '../commands/graph/read-prefixes.js';
import type { VirtualGraph, VirtualGraphOptions } from '../commands/graph/virtual-graph.js';
import { type GraphArgument, virtualGraphOf } from '../commands/graph/virtual-graph-of.js';
import { type ImportOptions, importVirtualGraph as importGraph } from '../commands/import-virtual-graph.js';
import { refuseUnusedPartitions } from '../commands/materialize/refuse-unused-partitions.js';
import type { Preview } from '../commands/preview-virtual-graph.js';
import { rethrow } from '../errors/describe-error.js';
import { QuadrilleError } from '../errors/quadrille-error.js';
import type { JobResult } from '../jobs/job.js';
import type { Prefixes } from '../rdf/vocabulary.js';
import { refuseUnusedConnection } from '../writeback/refuse-unused-connection.js';
import { checkArgument, checkOptions } from './check-options.js';
import * as groups from './option-groups.js';
import { nonBlank, text, wholeFrom } from './value-rules.js';

export type { MappingText, VirtualGraph, VirtualGraphOptions } from '../commands/graph/virtual-graph.js';
export type { GraphArgument } from '../commands/graph/virtual-graph-of.js';
export type { ImportOptions } from '../commands/import-virtual-graph.js';
export type { Preview } from '../commands/preview-virtual-graph.js';
export type { Prefixes } from '../rdf/vocabulary.js';

/**
 * Maps a source to RDF and writes it to `db`: a registered target, a store's URL, a file, or `-`.
 * Every value is converted and checked before the target changes, and a failure leaves it as it was.
 */
const importing = {
  ...groups.job,
  ...groups.connection,
  ...groups.virtualGraph,
  ...groups.materializing,
  ...groups.replacing,
  owner: nonBlank,
  namedGraph: text,
  limit: wholeFrom(0),
};

export async function importVirtualGraph(
  db: string,
  graph: GraphArgument,
  options: ImportOptions & VirtualGraphOptions = {},
): Promise<JobResult> {
  if (!db) throw new QuadrilleError('not-a-target', 'No target was given.', { kind: 'usage' });
  checkArgument('db', db, text);
  checkOptions(options, importing);
  await refuseUnusedConnection([db], options);
  return importGraph(db, await graphToRead(graph, options), options).catch(rethrow);
}

/** Shows what an import would do, from the first rows of its source. It writes to no target. */
export async function previewVirtualGraph(
  graph: GraphArgument,
  options: ImportOptions & VirtualGraphOptions = {},
): Promise<Preview> {
  checkOptions(options, importing);
  const preview = await import('../commands/preview-virtual-graph.js');
  return preview.previewVirtualGraph(await graphToRead(graph, options), options);
}

/** The prefixes that a Turtle file declares, for the option `prefixes`. */
export async function readPrefixes(file: string): Promise<Prefixes> {
  checkArgument('file', file, text);
  return readPrefixFile(file);
}

async function graphToRead(
  argument: GraphArgument,
  options: ImportOptions & VirtualGraphOptions,
): Promise<VirtualGraph> {
  const graph = await virtualGraphOf(argument, options).catch(rethrow);
  await refuseUnusedPartitions(graph, options);
  return graph;
}
