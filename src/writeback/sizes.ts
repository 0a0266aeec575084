import { defaultGraph } from '../relation/quads/quads.js';

/** How many triples each graph has, by its `g`. */
export type Sizes = Readonly<Record<string, number>>;

export const totalOf = (sizes: Sizes): number => Object.values(sizes).reduce((sum, size) => sum + size, 0);

export function sumSizes(parts: readonly Sizes[]): Sizes {
  const sizes: Record<string, number> = {};
  for (const [graph, size] of parts.flatMap(Object.entries)) sizes[graph] = (sizes[graph] ?? 0) + size;
  return sizes;
}

export const graphName = (graph: string): string =>
  graph === defaultGraph ? 'the default graph' : `the graph ${graph}`;
