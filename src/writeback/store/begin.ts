import { QuadrilleError } from '../../errors/quadrille-error.js';
import { snapshotQuads } from '../../snapshot/snapshot.js';
import type { Sql } from '../../sql/dialect.js';
import { duckdb } from '../../sql/duckdb-dialect.js';
import { defaultGraph } from '../../sql/quads.js';
import { ownedGraphs, readMarkers } from './bookkeeping.js';
import { claim, settle, supersededError } from './claim.js';
import { filledGraphs } from './graphs.js';
import {
  defaultGraphIsUnion,
  foreignGraphError,
  refuseBadGraphs,
  refuseMissingDefaultGraph,
  unionError,
} from './refusals.js';
import { takesStreams } from './send-stream.js';
import { clearedGraphs, type StoreWrite, save, type WayName, writtenGraphs } from './store-write.js';
import { rollBack } from './transaction.js';

/** Claims the graphs, refuses what must not be written, and chooses the way. Gives false if the write is done already. */
export async function begin(write: StoreWrite): Promise<boolean> {
  const { client, state, delta } = write;
  refuseMissingDefaultGraph(client, writtenGraphs(state));
  await client.retrying(() => rollBack(write));
  if (state.confirmed) return false;
  if (state.touched) {
    const { live, done } = await settle(write);
    if (done) return false;
    // Where updates are not atomic, a write that took over may have changed the graphs and left no marker.
    if (!live && client.profile.swap === 'copy') throw supersededError();
  }

  const clearable = await claimGraphs(write);
  const claimed = write.state.claimed ?? [];
  if (claimed.length === 0) return false;
  // After a try that was not atomic, the graphs no longer show what they held before.
  if (state.touched && client.profile.swap === 'copy') return true;
  if (delta && String(await readMarkers(client, claimed)) !== delta.marker) {
    throw new QuadrilleError('stale-baseline', 'The graph no longer holds what the difference was taken from.');
  }
  const union = await defaultGraphIsUnion(write);
  if (union && state.write.mode === 'replace') throw unionError(client);
  const filled = delta ? claimed : await filledGraphs(client, claimed);
  const foreign = state.write.mode === 'replace' ? filled.find((graph) => !clearable.has(graph)) : undefined;
  if (foreign !== undefined) throw foreignGraphError(foreign);
  write.state = { ...write.state, filled };
  await save(write, { way: state.way === 'staged' ? 'staged' : await chooseWay(write) });
  return true;
}

/** Gives the graphs that the write may clear. A commit that it had to wait for may have added to them. */
async function claimGraphs(write: StoreWrite): Promise<Set<string>> {
  const { client, state } = write;
  const named = state.write.graphs.filter((graph) => graph !== defaultGraph || client.profile.defaultGraph !== 'none');
  const clearable = async (): Promise<string[]> =>
    state.write.mode === 'replace' ? [...named, ...(await ownedGraphs(client, state.owner))] : [];
  for (let graphs = await clearable(), rounds = 1; ; rounds++) {
    const claimed = state.touched ? (state.claimed ?? []) : [...new Set([...graphs, ...writtenGraphs(state)])].sort();
    refuseBadGraphs(claimed);
    const before = await readMarkers(client, claimed);
    const later = (marker: string): boolean => (state.seen ? !state.seen.includes(marker) : marker > state.id);
    if (write.resumed && before.some((marker) => marker !== state.id && later(marker))) throw supersededError();
    await save(write, { claimed, seen: before });
    await claim(write);
    const now = await clearable();
    if (rounds === 3 || String(now.toSorted()) === String(graphs.toSorted())) return new Set(graphs);
    graphs = now;
  }
}

/** A stream that broke off among its DROPs would be a valid update, so they must all fit in its first packet. */
const mostStreamedDrops = 8;

/** The cheapest way that keeps the write promise. */
async function chooseWay(write: StoreWrite): Promise<WayName> {
  const { client, state, delta, remote, stageFirst } = write;
  const { profile } = client;
  if (delta || remote || stageFirst) return 'staged';
  if (profile.transactions) return 'transaction';
  const { blankQuads } = state.summary;
  const empty = state.filled?.length === 0;
  if (profile.swap === 'copy') return empty && blankQuads === 0 ? 'batches' : 'staged';
  if (!takesStreams(client)) return 'staged';
  // Only in graphs that were empty would the count show blank nodes that a repeated request had doubled.
  if (clearedGraphs(state).length === 0) return empty || blankQuads === 0 ? 'request' : 'staged';
  if (clearedGraphs(state).length > mostStreamedDrops) return 'staged';
  return profile.streamsUpdates && !(await hasResolvableIri(write)) ? 'request' : 'staged';
}

/** A SPARQL parser resolves IRIs, which changes one with a `.` or `..` segment, or a relative `file:` or `http:` one. */
async function hasResolvableIri({ engine, snapshot }: StoreWrite): Promise<boolean> {
  const resolvable = (term: Sql): Sql =>
    `(contains(${term}, '/.') AND ${duckdb.finds(term, '/[.][.]?[/?#>]')}) OR ${duckdb.finds(term, '^<(file:|https?:[^/])')}`;
  const { select } = snapshotQuads(snapshot, duckdb);
  return (
    (await engine.query(`SELECT 1 FROM (${select}) WHERE ${['s', 'p', 'o'].map(resolvable).join(' OR ')} LIMIT 1`))
      .length > 0
  );
}
