import { type ImportOptions, importVirtualGraph as importGraph } from '../jobs/import-virtual-graph.js';
import type { JobResult } from '../jobs/job.js';
import type { Preview } from '../jobs/preview-virtual-graph.js';
import { type VirtualGraph, type VirtualGraphOptions, virtualGraphFromFiles } from '../jobs/virtual-graph.js';

export type { ImportOptions } from '../jobs/import-virtual-graph.js';
export type { Preview } from '../jobs/preview-virtual-graph.js';
export { readPrefixes } from '../jobs/read-prefixes.js';
export type { MappingText, VirtualGraph, VirtualGraphOptions } from '../jobs/virtual-graph.js';
export type { Prefixes } from '../rdf/vocabulary.js';

/** `virtual://NAME`; the files `[PROPERTIES] [MAPPING] [INPUT...]`; or their contents. */
export type GraphArgument = string | readonly string[] | Partial<VirtualGraph>;

/**
 * Maps a source to RDF and writes it to `db`: a registered target, a store's URL, a file, or `-`.
 * Every value is converted and checked before the target changes, and a failure leaves it as it was.
 */
export async function importVirtualGraph(
  db: string,
  graph: GraphArgument,
  options: ImportOptions & VirtualGraphOptions = {},
): Promise<JobResult> {
  return importGraph(db, await virtualGraphOf(graph, options), options);
}

/** Shows what an import would do, from the first rows of its source. It writes to no target. */
export async function previewVirtualGraph(
  graph: GraphArgument,
  options: ImportOptions & VirtualGraphOptions = {},
): Promise<Preview> {
  const preview = await import('../jobs/preview-virtual-graph.js');
  return preview.previewVirtualGraph(await virtualGraphOf(graph, options), options);
}

async function virtualGraphOf(graph: GraphArgument, options: VirtualGraphOptions): Promise<VirtualGraph> {
  const given = typeof graph === 'string' ? [graph] : graph;
  if (!isPaths(given)) return withOptions({ name: 'graph', properties: {}, inputs: [], ...given }, options);
  const [first = ''] = given;
  if (given.length !== 1 || !first.startsWith('virtual://')) return virtualGraphFromFiles(given, options);
  const { registeredGraph } = await import('../jobs/registered-graph.js');
  return withOptions(await registeredGraph(first, options), options);
}

const isPaths = (graph: GraphArgument): graph is readonly string[] => Array.isArray(graph);

const withOptions = (graph: VirtualGraph, { base, prefixes }: VirtualGraphOptions): VirtualGraph => ({
  ...graph,
  base: base ?? graph.base,
  prefixes: { ...graph.prefixes, ...prefixes },
});
