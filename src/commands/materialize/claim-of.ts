import { resolve } from 'node:path';
import { digest } from '../../files/digest.js';
import type { Mapping } from '../../mapping/mapping.js';
import { outlineOf } from '../../mapping/outline.js';
import type { PlanSettings } from '../../plan/plan-mappings.js';
import { rowsIdentity } from '../../plan/source-identity.js';
import { termText } from '../../rdf/term.js';
import type { MappingOutline } from '../../writeback/lineage.js';
import { graphTerm } from '../graph/graph-term.js';
import { unnamedGraph, type VirtualGraph } from '../graph/virtual-graph.js';

/** What a write tells its target of the job that makes it. */
export interface Claim {
  /** As in `Write`. */
  readonly graphs: readonly string[];
  readonly owner: string;
  readonly outline?: () => MappingOutline;
  /** As in `Lineage`. */
  readonly steps?: string;
}

export function claimOf(
  graph: VirtualGraph,
  mappings: readonly Mapping[],
  namedGraph: string | undefined,
  { sourceSeed, percentEncode }: Pick<PlanSettings, 'sourceSeed' | 'percentEncode'>,
): Claim {
  const target = graphTerm(namedGraph);
  const rules = mappings.flatMap((mapping) => mapping.rules);
  const constantGraphs = rules.flatMap((rule) => (rule.graph?.kind === 'constant' ? [termText(rule.graph.term)] : []));
  // A mapping that names every graph itself leaves the default graph alone.
  const usesTarget = namedGraph !== undefined || rules.length === 0 || rules.some((rule) => !rule.graph);
  const isNamed = graph.mapping?.file !== undefined || graph.name !== unnamedGraph;
  return {
    graphs: [...new Set([...(usesTarget ? [target] : []), ...constantGraphs])],
    owner: digest([graph.name, graph.mapping?.file && resolve(graph.mapping.file), target]),
    outline: () => ({
      ...outlineOf(mappings, percentEncode),
      // A program may fill one text in for each region or table, and no name tells those apart.
      source: isNamed ? sourceSeed : digest([sourceSeed, rowsIdentity(mappings)]),
      isNamed,
    }),
  };
}
