import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openLocalEngine } from '../../compute/open-engine.js';
import { usageError } from '../../errors/quadrille-error.js';
import type { VirtualGraph } from '../graph/virtual-graph.js';
import { starterMapping } from '../starter/starter-mapping.js';

export async function generateMapping(
  graph: VirtualGraph,
  signal: AbortSignal = new AbortController().signal,
): Promise<string> {
  if (graph.mapping?.file !== undefined && graph.inputs.length === 0 && !('jdbc.url' in graph.properties)) {
    throw usageError(
      `${graph.mapping.file} was taken for a mapping, and there is no source.`,
      'Give a .csv, .tsv, .json, .jsonl or .parquet file, or the properties of a database.',
    );
  }
  const workDir = await mkdtemp(join(tmpdir(), 'quadrille-'));
  try {
    const engine = await openLocalEngine({ workDir, signal });
    return (await starterMapping(graph, { engine, signal, sample: true }).finally(() => engine.close())).text;
  } finally {
    await rm(workDir, { recursive: true, force: true });
  }
}
