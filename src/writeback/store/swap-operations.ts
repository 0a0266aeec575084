import { doneTriple, guardOf, inBooks, liveTriple, q, subjectOf, writeIri } from './bookkeeping.js';
import { into, within } from './graphs.js';
import { deletingHiddenDecimals } from './hidden-decimals.js';
import { disownedGraphs, markingDone, newMarks } from './marks.js';
import type { Profile } from './profiles.js';
import { stagingGraph } from './staging-graphs.js';
import { clearedGraphs, type Delta, type WriteState, writtenGraphs } from './store-write.js';

/** Removes a delta's removals, or else empties the graphs that are replaced. */
export function clearing(profile: Profile, state: WriteState, delta?: Delta): string[] {
  const remove = (graph: string, source: string): string =>
    `DELETE { ${within(profile, graph)} } WHERE { ${guardOf(state.id)} ${within(profile, source)} }`;
  if (!delta) {
    return clearedGraphs(state).flatMap((graph) => [
      remove(graph, graph),
      ...deletingHiddenDecimals(profile, graph, guardOf(state.id)),
    ]);
  }
  return Object.keys(delta.removals.manifest.graphs).flatMap((graph) => {
    const removals = stagingGraph(state, graph, 'remove');
    // The additions bring back the survivors of each subject and predicate that loses a decimal.
    const losing = `${guardOf(state.id)} ${into(removals, '?s ?p ?lost')} FILTER (isNumeric(?lost))`;
    return [...deletingHiddenDecimals(profile, graph, losing), remove(graph, removals)];
  });
}

export const addedGraphs = (state: WriteState, delta?: Delta): string[] =>
  delta ? Object.keys(delta.additions.manifest.graphs) : writtenGraphs(state);

export const inserting = (state: WriteState, delta?: Delta): string[] =>
  addedGraphs(state, delta).map(
    (graph) => `INSERT { ${into(graph)} } WHERE { ${guardOf(state.id)} ${into(stagingGraph(state, graph))} }`,
  );

/** The one request that puts staged graphs in place and marks the write as done. A repeat of it changes nothing. */
export function guardedSwap(profile: Profile, state: WriteState, delta?: Delta): string[] {
  const [only, ...others] = state.claimed ?? [];
  if (profile.swap === 'difference' && !delta && only !== undefined && others.length === 0) {
    return [swapByDifference(profile, state, only)];
  }
  return [...clearing(profile, state, delta), ...inserting(state, delta), ...markingDone(state)];
}

/**
 * The whole swap of one graph as a single operation, which Oxigraph runs in a write-only transaction. What it deletes
 * and what it inserts are disjoint, so their order cannot matter.
 */
function swapByDifference(profile: Profile, state: WriteState, graph: string): string {
  const staging = stagingGraph(state, graph);
  const only = (source: string, other: string, triple: string): string =>
    `${within(profile, source, triple)} FILTER NOT EXISTS { ${within(profile, other, triple)} }`;
  const entry = (subject: string, predicate: string, kept = ''): string =>
    `${inBooks(`${subject} ${predicate} ?oldValue`)} ${kept} VALUES (?oldSubject ?oldName) { (${subject} ${predicate}) }`;
  const marks = [...newMarks(state), doneTriple(state.id)];
  const keptOwner = marks.some((mark) => mark.includes(q.owner)) ? `FILTER (?oldValue != "${state.owner}")` : '';
  const replaces = clearedGraphs(state).length > 0;
  const branches = [
    ...(replaces ? [only(graph, staging, '?s ?p ?o'), only(staging, graph, '?a ?b ?c')] : [into(staging, '?a ?b ?c')]),
    entry(writeIri(state.id), q.live),
    entry(subjectOf(graph), q.marker),
    ...disownedGraphs(state).map(() => entry(subjectOf(graph), q.owner, keptOwner)),
    `VALUES (?subject ?name ?value) { ${marks.map((mark) => `(${mark})`).join(' ')} }`,
  ];
  return `DELETE { ${within(profile, graph)} ${inBooks('?oldSubject ?oldName ?oldValue')} }
INSERT { ${into(graph, '?a ?b ?c')} ${inBooks('?subject ?name ?value')} }
WHERE { ${inBooks(liveTriple(state.id))} { ${branches.map((branch) => `{ ${branch} }`).join('\nUNION ')} } }`;
}
