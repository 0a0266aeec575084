import { ownerMark } from '../lineage.js';
import {
  bookkeepingGraph,
  doneTriple,
  eachGraph,
  guardOf,
  inBooks,
  liveTriple,
  q,
  selectAbout,
  subjectOf,
} from './bookkeeping.js';
import { inChunks } from './in-chunks.js';
import { type Ledger, type WriteState, wholeGraphs } from './store-write.js';

/** What the bookkeeping graph says of a write's graphs once it is done. */
function newMarks(state: WriteState): string[] {
  return [
    ...(state.claimed ?? []).map((graph) => `${subjectOf(graph)} ${q.marker} "${state.id}"`),
    ...ownerMarks(state),
  ];
}

/** The marks of a write that is done, as N-Quads. */
export const doneQuads = (state: WriteState): string =>
  [...newMarks(state), doneTriple(state.id)].map((triple) => `${triple} ${bookkeepingGraph} .\n`).join('');

export function ownerMarks(state: WriteState): string[] {
  const mark = ownerMark(state.owner, state.write.lineage);
  return wholeGraphs(state).map((graph) => `${subjectOf(graph)} ${q.owner} "${mark}"`);
}

/** The graphs whose former owner has nothing left in them. */
const disownedGraphs = (state: WriteState): readonly string[] =>
  state.write.mode === 'replace' ? (state.claimed ?? []) : wholeGraphs(state);

/** Operations, guarded like all those below, that remove one predicate from these graphs' entries. */
export const forgetting = (id: string, graphs: readonly string[], predicate: string): string[] =>
  inChunks(graphs).map((chunk) => {
    const entry = inBooks(`?g ${predicate} ?value`);
    return `DELETE { ${entry} } WHERE { ${guardOf(id)} ${eachGraph(chunk)} ${entry} }`;
  });

export const recording = (id: string, triples: readonly string[]): string[] =>
  inChunks(triples).map((chunk) => `INSERT { ${inBooks(...chunk)} } WHERE { ${guardOf(id)} }`);

export const forgettingOldMarks = (state: WriteState): string[] => [
  ...forgetting(state.id, state.claimed ?? [], q.marker),
  ...forgetting(state.id, disownedGraphs(state), q.owner),
];

/** The operations that end a commit. The last one removes the guard, so a repeat of the request changes nothing. */
export const markingDone = (state: WriteState): string[] => [
  ...forgettingOldMarks(state),
  ...recording(state.id, newMarks(state)),
  `DELETE { ${guardOf(state.id)} } INSERT { ${inBooks(doneTriple(state.id))} } WHERE { ${guardOf(state.id)} }`,
];

/** Triples of the bookkeeping graph. None is in both lists. */
export interface ChangedMarks {
  readonly removed: readonly string[];
  readonly added: readonly string[];
}

/**
 * What a commit changes in the bookkeeping graph, as ground triples, since a transaction that reads its own changes
 * is slower. The write's claim keeps them current.
 */
export async function changedMarks({ client, state }: Ledger): Promise<ChangedMarks> {
  const entries = async (graphs: readonly string[], predicate: string): Promise<string[]> =>
    (await selectAbout(client, graphs, `?g ${predicate} ?value`)).map(
      ({ g, value }) => `<${g}> ${predicate} ${JSON.stringify(value)}`,
    );
  const old = [...(await entries(state.claimed ?? [], q.marker)), ...(await entries(disownedGraphs(state), q.owner))];
  const added = new Set([...newMarks(state), doneTriple(state.id)]);
  return { removed: [...old.filter((mark) => !added.has(mark)), liveTriple(state.id)], added: [...added] };
}
