import type { Compute } from '../../compute/compute.js';
import { summarize } from '../../compute/summarize.js';
import { workspaceOf } from '../../compute/workspace.js';
import { type Flow, held, unique } from '../../pipeline/flow.js';
import { skolemPrefix } from '../../rdf/skolem-prefix.js';
import { inGraph, skolemized } from '../../relation/quads/quad-relations.js';
import { defaultGraph, type QuadSummary, type Quads, quad } from '../../relation/quads/quads.js';
import { expr } from '../../relation/scalar.js';

export interface Placement {
  /** The `g` that the default graph's triples go to. */
  readonly graph: string;
  /** Where blank nodes are to become IRIs: what keeps them from those of other jobs. Empty where their labels do. */
  readonly skolemSeed?: string;
  readonly base?: string;
}

export type QuadSet = Quads & { readonly summary: QuadSummary };

export function place(flow: Flow, { graph, skolemSeed, base }: Placement, { dialect: { text } }: Compute): Flow {
  const moved = expr`CASE WHEN ${quad.g} = '' THEN ${text(graph)} ELSE ${quad.g} END`;
  const placed = graph === defaultGraph ? flow : { relation: inGraph(flow.relation, moved) };
  if (skolemSeed === undefined) return placed;
  return {
    ...placed,
    lines: undefined,
    relation: skolemized(placed.relation, text(`<${skolemPrefix(base)}${skolemSeed && `${skolemSeed.slice(0, 12)}-`}`)),
  };
}

/** A set that is computed and counted, so that no data error is left for its writer to meet. */
export async function settle(flow: Flow, engine: Compute): Promise<QuadSet> {
  const { relation } = await held(unique(flow), workspaceOf(engine));
  return { relation, summary: await summarize(engine, relation) };
}

/** As `Write.graphs`. Quads that all name their own graphs leave the default graph alone. */
export function clearedGraphs({ summary }: QuadSet, graph: string, constants: readonly string[]): string[] {
  const usesGraph = graph !== defaultGraph || summary.quads === 0 || defaultGraph in summary.graphs;
  return [...new Set([...(usesGraph ? [graph] : []), ...constants])];
}
