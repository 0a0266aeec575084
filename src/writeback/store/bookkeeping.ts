import { defaultGraph } from '../../relation/quads/quads.js';
import { inChunks } from './in-chunks.js';
import { type Row, select } from './sparql.js';
import type { StoreClient } from './store-client.js';

export const ownPrefix = 'urn:quadrille:';
export const bookkeepingGraph = `<${ownPrefix}bookkeeping>`;

/** The predicates of the bookkeeping graph. Their IRIs carry the version of its format. */
export const q = {
  /** Of a graph: the id of the write whose result it holds. */
  marker: `<${ownPrefix}1:marker>`,
  /** Of a graph: the `ownerMark` of the mapping that filled it, whose next replace may clear it. */
  owner: `<${ownPrefix}1:owner>`,
  /** Of a graph: the rows of each mapping of the job that filled it, as `ID=COUNT&...`, percent-encoded. */
  rows: `<${ownPrefix}1:rows>`,
  /** The rest are of a write, and go when it ends. */
  claims: `<${ownPrefix}1:claims>`,
  stages: `<${ownPrefix}1:stages>`,
  /** Guards the swap. The swap itself removes it, and so does a later claim. */
  live: `<${ownPrefix}1:live>`,
  /** `FROM UNTIL`, in epoch milliseconds: when the store may be busy with its commit. */
  busy: `<${ownPrefix}1:busy>`,
  done: `<${ownPrefix}1:done>`,
} as const;

const defaultSubject = `<${ownPrefix}default-graph>`;

export const subjectOf = (graph: string): string => graph || defaultSubject;
export const graphOf = (iri: string): string => (`<${iri}>` === defaultSubject ? defaultGraph : `<${iri}>`);

export const writeIri = (id: string): string => `<${ownPrefix}write:${id}>`;
export const liveTriple = (id: string): string => `${writeIri(id)} ${q.live} "true"`;
export const doneTriple = (id: string): string => `${writeIri(id)} ${q.done} "true"`;

export const inBooks = (...triples: readonly string[]): string =>
  `GRAPH ${bookkeepingGraph} { ${triples.join(' . ')} }`;

/** Matches once while the write may go ahead, and never after. */
export const guardOf = (id: string): string => inBooks(liveTriple(id));

export const eachGraph = (graphs: readonly string[]): string => `VALUES ?g { ${graphs.map(subjectOf).join(' ')} }`;

/** The solutions of `triples` in which `?g` is one of these graphs. */
export async function selectAbout(client: StoreClient, graphs: readonly string[], triples: string): Promise<Row[]> {
  const rows: Row[] = [];
  for (const chunk of inChunks(graphs)) {
    rows.push(...(await select(client, `SELECT * WHERE { ${eachGraph(chunk)} ${inBooks(triples)} }`)));
  }
  return rows;
}

export async function readMarkers(client: StoreClient, graphs: readonly string[]): Promise<string[]> {
  return [...new Set((await selectAbout(client, graphs, `?g ${q.marker} ?id`)).map((row) => row.id as string))].sort();
}
