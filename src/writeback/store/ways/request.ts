import { snapshotQuads } from '../../../snapshot/snapshot.js';
import type { Sql } from '../../../sql/dialect.js';
import { duckdb } from '../../../sql/duckdb-dialect.js';
import { defaultGraph, quadLine, tripleLine } from '../../../sql/quads.js';
import { bookkeepingGraph, doneTriple } from '../bookkeeping.js';
import { announceCommit, commitOnce } from '../claim.js';
import { deletingHiddenDecimals } from '../hidden-decimals.js';
import { forgettingOldMarks, markingDone, newMarks } from '../marks.js';
import { nQuads, withScopedLabels } from '../route.js';
import { sendStream, streamPieceBytes } from '../send-stream.js';
import { shortTriples } from '../short-triples.js';
import { linePieces, slicesOf } from '../slices.js';
import { update, withBulkLoad } from '../sparql.js';
import { clearedGraphs, type StoreWrite, writtenGraphs } from '../store-write.js';
import type { Way } from './way.js';

interface Document {
  readonly url: string;
  readonly type: string;
  readonly opening: string;
  lines(from: Sql): Sql;
  readonly ending: string;
}

/** One streamed request, which the store commits whole or not at all. It carries the marks, which tell if it did. */
export const request: Way = {
  stage: async () => {},
  swap: (write) =>
    commitOnce(write, async () =>
      stream(write, clearedGraphs(write.state).length > 0 ? await replacing(write) : await adding(write)),
    ),
};

async function adding({ client, state }: StoreWrite): Promise<Document> {
  // A POST cannot remove them.
  await update(client, forgettingOldMarks(state));
  return {
    url: withBulkLoad(client, client.target.endpoints.graphStore, state.summary.quads),
    type: nQuads,
    opening: '',
    lines: (from) => `SELECT ${quadLine} FROM ${from}`,
    ending: [...newMarks(state), doneTriple(state.id)].map((triple) => `${triple} ${bookkeepingGraph} .\n`).join(''),
  };
}

/** An update, since a PUT takes one graph and no marks, and on TDB2 leaves some decimals behind. */
async function replacing({ client: { profile, target }, engine, snapshot, state }: StoreWrite): Promise<Document> {
  const emptying = (state.claimed ?? []).flatMap((graph) =>
    graph === defaultGraph
      ? ['CLEAR DEFAULT', ...deletingHiddenDecimals(profile, graph)]
      : `DROP SILENT GRAPH ${graph}`,
  );
  const [only, ...others] = writtenGraphs(state);
  const short =
    only !== undefined &&
    others.length === 0 &&
    (await shortTriples(engine, `(${snapshotQuads(snapshot, duckdb).select})`));
  const [open, close] = short && only ? [`{ GRAPH ${only} {`, '} }'] : ['{', '}'];
  const inItsGraph = `CASE WHEN g = '' THEN ${tripleLine} ELSE concat('GRAPH ', g, ' { ', ${tripleLine}, ' }') END`;
  return {
    url: target.endpoints.update,
    type: 'application/sparql-update',
    opening: (short ? short.prologue : '') + [...emptying, `INSERT DATA ${open}\n`].join(' ;\n'),
    lines: short ? short.lines : (from) => `SELECT ${inItsGraph} FROM ${from}`,
    ending: [close, ...markingDone(state)].join(' ;\n'),
  };
}

async function stream(write: StoreWrite, { url, type, opening, lines, ending }: Document): Promise<void> {
  const { client, engine, snapshot, state } = write;
  const slices = await slicesOf(engine, snapshot);
  async function* parts(): AsyncGenerator<Buffer> {
    yield Buffer.from(opening);
    for (const [at, slice] of slices.entries()) {
      const quads = state.summary.blankQuads > 0 ? withScopedLabels(slice, state.id) : slice;
      yield* linePieces(engine, lines(quads), streamPieceBytes);
      write.progress('sending', (at + 1) / slices.length);
    }
    // Until the body ends, breaking off undoes it.
    await announceCommit(write, state.summary.quads);
    write.progress('committing');
    yield Buffer.from(ending);
  }
  await sendStream(client, { method: 'POST', url }, type, parts);
}
