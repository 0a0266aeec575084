import { project } from '../../../relation/build.js';
import { defaultGraph, quadLine } from '../../../relation/quads/quads.js';
import type { Relation } from '../../../relation/relation.js';
import type { Delta } from '../../write.js';
import { guardOf, inBooks } from '../bookkeeping.js';
import { announceCommit, commitOnce } from '../claim.js';
import { dataBlock } from '../data-block.js';
import { within } from '../graphs.js';
import { deletingHiddenDecimals, withDecimalsAsRead } from '../hidden-decimals.js';
import { changedMarks, doneQuads, forgettingOldMarks } from '../marks.js';
import type { Profile } from '../profiles.js';
import { nQuads, withScopedLabels } from '../route.js';
import { sendStream, streamPieceBytes, streamUpdate } from '../send-stream.js';
import { linePieces, quadsIn, slicesOf } from '../slices.js';
import { updateEach, withBulkLoad } from '../sparql.js';
import { clearedGraphs, type StoreWrite, writtenGraphs } from '../store-write.js';
import { swapSize } from '../swap-operations.js';
import type { Way } from './way.js';

/** An upload of fewer triples is over so soon that its commit can be announced before it starts. */
const leastLongUpload = 100_000;

/** One streamed request, which the store commits whole or not at all. It carries the marks, which tell if it did. */
export const request: Way = {
  stage: async () => {},
  swap: (write) =>
    commitOnce(write, () => {
      if (write.delta) return applyDifference(write, write.delta);
      return clearedGraphs(write.state).length > 0 ? replace(write) : add(write);
    }),
};

async function add(write: StoreWrite): Promise<void> {
  const { client, state } = write;
  // A POST cannot remove them.
  await updateEach(client, forgettingOldMarks(state));
  const url = withBulkLoad(client, client.target.endpoints.graphStore, state.summary.quads);
  const isBrief = !client.profile.serialWrites && state.summary.quads < leastLongUpload;
  if (isBrief) await announceCommit(write, await swapSize(write));
  await sendStream(client, { method: 'POST', url }, nQuads, async function* () {
    yield* snapshotLines(write, (quads) => project(quads, { line: quadLine }));
    if (!isBrief) await announceCommit(write, await swapSize(write), true);
    write.progress('committing');
    yield Buffer.from(doneQuads(state));
  });
}

/** An update, since a PUT takes one graph and no marks, is not atomic on Oxigraph, and on TDB2 leaves decimals behind. */
async function replace(write: StoreWrite): Promise<void> {
  const { client, engine, snapshot, state } = write;
  const { prologue, open, lines, close } = await dataBlock(engine, writtenGraphs(state), quadsIn(snapshot));
  const { removed, added } = await changedMarks(write);
  const before = [...emptying(client.profile, state.claimed ?? []), `DELETE DATA { ${inBooks(...removed)} }`];
  await streamUpdate(client, async function* () {
    yield Buffer.from(`${prologue}${before.join(' ;\n')} ;\nINSERT DATA { ${open}`);
    yield* snapshotLines(write, lines);
    yield await ending(write, `${close} ${inBooks(...added)} }`);
  });
}

function emptying(profile: Profile, graphs: readonly string[]): string[] {
  if (profile.streamedUpdate?.emptying === 'drop') {
    return graphs.flatMap((graph) =>
      graph === defaultGraph
        ? ['CLEAR DEFAULT', ...deletingHiddenDecimals(profile, graph)]
        : `DROP SILENT GRAPH ${graph}`,
    );
  }
  // Oxigraph keeps no index of an update's changes if only its first operation reads.
  const patterns = graphs.map((graph, at) => within(profile, graph, `?s${at} ?p${at} ?o${at}`));
  return [`DELETE { ${patterns.join(' ')} } WHERE { { ${patterns.join(' } UNION { ')} } }`];
}

/** One guarded operation, so no part of it is valid, and a repeat changes nothing. */
async function applyDifference(write: StoreWrite, { removals, additions }: Delta): Promise<void> {
  const { client, engine, state } = write;
  const graphs = [removals, additions].flatMap(({ manifest }) => Object.keys(manifest.graphs));
  const sample = quadsIn(additions.manifest.quads > 0 ? additions : removals);
  const { prologue, open, lines, close } = await dataBlock(engine, graphs, sample);
  const { removed, added } = await changedMarks(write);
  await streamUpdate(client, async function* () {
    yield Buffer.from(`${prologue}DELETE { ${open}`);
    yield* linePieces(engine, lines(withDecimalsAsRead(client.profile, quadsIn(removals))), streamPieceBytes);
    yield Buffer.from(`${close} ${inBooks(...removed)} }\nINSERT { ${open}`);
    yield* linePieces(engine, lines(quadsIn(additions)), streamPieceBytes);
    yield await ending(write, `${close} ${inBooks(...added)} }\nWHERE { ${guardOf(state.id)} }`);
  });
}

async function* snapshotLines(write: StoreWrite, lines: (quads: Relation) => Relation): AsyncGenerator<Buffer> {
  const { engine, snapshot, state } = write;
  const slices = await slicesOf(engine, snapshot);
  for (const [at, slice] of slices.entries()) {
    const quads = state.summary.blankQuads > 0 ? withScopedLabels(slice, state.id) : slice;
    yield* linePieces(engine, lines(quads), streamPieceBytes);
    write.progress('sending', (at + 1) / slices.length);
  }
}

/** Until the body ends, breaking off undoes it. */
async function ending(write: StoreWrite, text: string): Promise<Buffer> {
  await announceCommit(write, await swapSize(write));
  write.progress('committing');
  return Buffer.from(text);
}
