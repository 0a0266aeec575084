import { join } from 'node:path';
import type { GraphRef } from '@traqula/rules-sparql-1-1';
import type { Compute } from '../../compute/compute.js';
import { summarize } from '../../compute/summarize.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { LockOptions } from '../../files/lock.js';
import { difference, union } from '../../relation/build.js';
import { distinctQuads, scanQuads } from '../../relation/quads/quad-relations.js';
import { defaultGraph } from '../../relation/quads/quads.js';
import type { Relation } from '../../relation/relation.js';
import { RdfReader } from '../../sources/rdf/rdf-reader.js';
import type { Operation, OperationOptions } from '../../sparql/parse-operation.js';
import { parseOperation } from '../../sparql/parse-operation.js';
import { compact } from '../segments/compact.js';
import { writeSegment } from '../segments/segment-files.js';
import type { SegmentSet } from '../segments/segment-set.js';
import { graphSizes, joinSets, keepGraphs, onlyGraphs, quadCount, segmentQuads } from '../segments/segment-set.js';
import { changeStore } from './change-store.js';
import { viewOf } from './read-embedded.js';
import { disguise, exactText } from './sparql/exact-literals.js';
import { loadReach, selectReach } from './sparql/load-reach.js';
import { withOxigraph } from './sparql/oxigraph.js';
import { reachOf } from './sparql/reach.js';

export interface UpdateResult {
  readonly added: number;
  readonly removed: number;
}

const held = (name: string): Relation => scanQuads({ kind: 'table', name });

/** Runs a SPARQL update atomically. Only the quads that it adds or removes are changed. */
export async function updateEmbedded(
  engine: Compute,
  folder: string,
  sparql: string,
  options: OperationOptions & LockOptions = {},
): Promise<UpdateResult> {
  const operation = parseOperation(sparql, 'update', options);
  const result = { added: 0, removed: 0 };
  const change = async (before: SegmentSet): Promise<SegmentSet> => {
    const isDropped = droppedBy(operation);
    if (isDropped) {
      result.removed = quadCount(keepGraphs(before, isDropped));
      return keepGraphs(before, (graph) => !isDropped(graph));
    }
    await evaluate(engine, before, operation, options);
    const [added, removed] = [await summarize(engine, held('added')), await summarize(engine, held('removed'))];
    Object.assign(result, { added: added.quads, removed: removed.quads });
    const shrunk = segmentQuads(onlyGraphs(before, Object.keys(removed.graphs)));
    const relation = union([difference(shrunk, held('removed')), held('added')]);
    const touched = Object.keys({ ...added.graphs, ...removed.graphs });
    const written = await writeSegment(engine, before.folder, { relation }, touched.length);
    const { segments } = keepGraphs(before, (graph) => !(graph in removed.graphs));
    const after = await compact(engine, joinSets({ ...before, segments }, written), touched);
    return onlyGraphs(after, Object.keys(graphSizes(after)));
  };
  await changeStore(folder, change, options);
  return result;
}

/** Leaves the tables `added` and `removed` in the engine. */
async function evaluate(
  engine: Compute,
  contents: SegmentSet,
  operation: Operation,
  { base, signal }: OperationOptions,
): Promise<void> {
  const view = viewOf(contents);
  const dump = join(engine.workDir, 'updated.nq');
  await withOxigraph(async (oxigraph) => {
    const disguised = await loadReach(engine, oxigraph, view, selectReach(view, reachOf(operation)));
    await oxigraph('update', exactText(operation, disguised), base);
    await oxigraph('dump', dump, disguise);
  }, signal);
  const reader = new RdfReader(engine, {
    async reject([first]) {
      if (first) throw new QuadrilleError('sparql-failed', `The update gives a quad that ${first.reason}.`);
    },
  });
  await reader.attempt(async () =>
    engine.store('updated', distinctQuads(await reader.select(await reader.locate([dump]), true))),
  );
  await engine.store('removed', difference(held('loaded'), held('updated')));
  await engine.store('inserted', difference(held('updated'), held('loaded')));
  const stored = view.quads(Object.keys((await summarize(engine, held('inserted'))).graphs)).relation;
  await engine.store('added', difference(held('inserted'), stored));
}

/** Where an update only clears and drops, which graphs it empties. That needs no quad loaded. */
function droppedBy({ tree, iri }: Operation): ((graph: string) => boolean) | undefined {
  const references: GraphRef[] = [];
  for (const { operation } of tree.type === 'update' ? tree.updates : []) {
    if (!operation) continue;
    if (operation.subType !== 'clear' && operation.subType !== 'drop') return undefined;
    if (operation.destination.subType === 'specific' && !iri(operation.destination.graph)) return undefined;
    references.push(operation.destination);
  }
  return (graph) =>
    references.some((reference) => {
      if (reference.subType === 'specific') return graph === `<${iri(reference.graph)}>`;
      return reference.subType === 'all' || (reference.subType === 'default') === (graph === defaultGraph);
    });
}
