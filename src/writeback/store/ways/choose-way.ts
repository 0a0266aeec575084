import { filter, limit, pick, sort, union } from '../../../relation/build.js';
import { hasBlankNode, quad } from '../../../relation/quads/quads.js';
import { expr } from '../../../relation/scalar.js';
import type { Delta } from '../../write.js';
import { hasResolvableIri } from '../data-block.js';
import { within } from '../graphs.js';
import { takesStreams } from '../send-stream.js';
import { quadsIn } from '../slices.js';
import { select } from '../sparql.js';
import { clearedGraphs, type StoreWrite, soleGraph, type WayName } from '../store-write.js';

/** A stream that broke off among its DROPs would be a valid update, so they must all fit in its first packet. */
const mostStreamedDrops = 8;
/** A store parses the templates of a difference whole, and so holds them in memory. */
const mostInlineQuads = 250_000;
/** With prefixed names, few triples are shorter. */
const leastTripleBytes = 25;
/** Below this, a swap by difference has little to save. */
const leastSampled = 100_000;

/** The cheapest way that keeps the write promise. */
export async function chooseWay(write: StoreWrite): Promise<WayName> {
  const { client, state, delta, remote, stageFirst } = write;
  const { profile } = client;
  if (remote || stageFirst) return 'staged';
  if (delta) return (await differenceFitsUpdate(write, delta)) ? 'request' : 'staged';
  if (profile.transactions) return 'transaction';
  const { blankQuads } = state.summary;
  const empty = state.filled?.length === 0;
  if (profile.swap === 'copy') return empty && blankQuads === 0 ? 'batches' : 'staged';
  if (!takesStreams(client)) return 'staged';
  // Only in graphs that were empty would the count show blank nodes that a repeated request had doubled.
  if (clearedGraphs(state).length === 0) return empty || blankQuads === 0 ? 'request' : 'staged';
  return (await replaceFitsUpdate(write)) && !(await changesLittle(write)) ? 'request' : 'staged';
}

async function differenceFitsUpdate({ client, engine }: StoreWrite, { additions, removals }: Delta): Promise<boolean> {
  return (
    takesStreams(client) &&
    additions.manifest.quads + removals.manifest.quads <= mostInlineQuads &&
    !(await hasResolvableIri(engine, union([additions, removals].map(quadsIn))))
  );
}

async function replaceFitsUpdate({ client, engine, snapshot, state }: StoreWrite): Promise<boolean> {
  return (
    (state.claimed ?? []).length <= mostStreamedDrops &&
    state.summary.quads * leastTripleBytes <= (client.profile.streamedUpdate?.bytes ?? 0) &&
    !(await hasResolvableIri(engine, quadsIn(snapshot)))
  );
}

/** Whether the store has two thirds of a sample already. A swap by difference then needs a third of the memory. */
async function changesLittle({ client, engine, snapshot, state }: StoreWrite): Promise<boolean> {
  const only = soleGraph(state);
  const { quads } = state.summary;
  if (client.profile.swap !== 'difference' || only === undefined || quads < leastSampled) return false;
  const short = filter(quadsIn(snapshot), expr`NOT ${hasBlankNode} AND strlen(${quad.o}) < 10000`);
  const shuffled = sort(pick(short, ['s', 'p', 'o']), [expr`hash(${[quad.s, quad.p, quad.o]})`]);
  const sample = await engine.query(limit(shuffled, 200));
  const values = `VALUES (?s ?p ?o) { ${sample.map(({ s, p, o }) => `(${s} ${p} ${o})`).join(' ')} }`;
  const kept = await select(client, `SELECT ?p WHERE { ${values} FILTER EXISTS { ${within(client.profile, only)} } }`);
  return kept.length > (sample.length * 2) / 3;
}
