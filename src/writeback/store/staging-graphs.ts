import { createHash } from 'node:crypto';
import { duckdb } from '../../relation/duckdb-dialect.js';
import { quad } from '../../relation/quads/quads.js';
import { expr, type Scalar } from '../../relation/scalar.js';
import { inBooks, ownPrefix, q, writeIri } from './bookkeeping.js';
import { countGraphs, into } from './graphs.js';
import { inChunks } from './in-chunks.js';
import { inLanes } from './in-lanes.js';
import { deleteGradually, selectIris, update } from './sparql.js';
import type { StoreClient } from './store-client.js';
import { type WriteState, writtenGraphs } from './store-write.js';

export type Side = 'add' | 'remove';

const leastPart = 100_000;
const mostParts = 10;

const stem = (id: string, attempt: number, side: Side): string => `<${ownPrefix}staging:${id}:${attempt}:${side}:`;

/** The graph in which a write gathers the triples that it adds to `graph`, or removes from it. */
export const stagingGraph = ({ id, attempt }: WriteState, graph: string, side: Side = 'add'): string =>
  `${stem(id, attempt, side)}${createHash('md5').update(graph).digest('hex')}>`;

/** The staging graphs of the slices, where they have their own. */
export const stagingParts = ({ id, attempt, parts = 0 }: WriteState): string[] =>
  Array.from({ length: parts }, (_, slice) => `${stem(id, attempt, 'add')}part-${slice}>`);

/** `stagingGraph`, for the column `g`. */
export const stagingGraphSql = ({ id, attempt }: WriteState, side: Side): Scalar =>
  expr`concat(${duckdb.text(stem(id, attempt, side))}, md5(${quad.g}), '>')`;

/** Lists them in the store before they are filled, so that a later write from any machine can drop them. */
export async function registerStagingGraphs(client: StoreClient, id: string, graphs: readonly string[]): Promise<void> {
  for (const chunk of inChunks(graphs)) {
    await update(client, [`INSERT DATA { ${inBooks(`${writeIri(id)} ${q.stages} ${chunk.join(', ')}`)} }`]);
  }
}

/** Those of every attempt, for a write whose own list a later one may have removed. */
export const stagingGraphsOf = (state: WriteState): string[] =>
  Array.from({ length: state.attempt }, (_, earlier) =>
    writtenGraphs(state).map((graph) => stagingGraph({ ...state, attempt: earlier + 1 }, graph)),
  ).flat();

/** Removes a write's staging graphs, and then all that the bookkeeping graph says of it. */
export async function removeWrite(client: StoreClient, id: string, known: readonly string[] = []): Promise<void> {
  const listed = await selectIris(client, inBooks(`${writeIri(id)} ${q.stages} ?g`));
  const graphs = [...new Set([...known, ...listed.map((iri) => `<${iri}>`)])];
  const ours = graphs.filter((graph) => /^<urn:quadrille:staging:[\w:-]+>$/.test(graph));
  const { swap } = client.profile;
  if (swap === 'difference') await whittle(client, ours);
  const drops = ours.map((graph) => `DROP SILENT GRAPH ${graph}`);
  if (swap === 'copy') await inLanes(client, drops, (drop) => deleteGradually(client, drop));
  else for (const chunk of inChunks(drops)) await update(client, chunk);
  await update(client, [`DELETE WHERE { ${inBooks(`${writeIri(id)} ?p ?o`)} }`]);
}

/**
 * Empties large graphs in parts, since Oxigraph holds a transaction in memory. The parts are few, since each has to
 * skip what the earlier ones deleted.
 */
async function whittle(client: StoreClient, graphs: readonly string[]): Promise<void> {
  for (const [graph, size] of Object.entries(await countGraphs(client, graphs))) {
    const part = Math.max(leastPart, Math.ceil(size / mostParts));
    for (let left = size; left > leastPart / 10; left -= part) {
      await update(client, [`DELETE { ${into(graph)} } WHERE { SELECT * WHERE { ${into(graph)} } LIMIT ${part} }`]);
    }
  }
}
