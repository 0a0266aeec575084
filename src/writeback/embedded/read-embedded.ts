import type { Quads } from '../../relation/quads/quads.js';
import type { SegmentSet } from '../segments/segment-set.js';
import { graphSizes, onlyGraphs, segmentQuads } from '../segments/segment-set.js';
import { holdContents } from './change-store.js';
import { readContents } from './contents.js';

/** One state of an embedded store, for local compute. */
export interface EmbeddedView {
  /** The size of each graph that is not empty, by its `g`. */
  readonly graphs: Readonly<Record<string, number>>;
  /** The quads of these graphs, given as `g` terms, or of all. */
  quads(graphs?: readonly string[]): Quads;
}

export const viewOf = (contents: SegmentSet): EmbeddedView => ({
  graphs: graphSizes(contents),
  quads: (graphs) => ({ relation: segmentQuads(graphs ? onlyGraphs(contents, graphs) : contents) }),
});

/** The view holds until `read` ends, whatever is written meanwhile. A store that was never written is empty. */
export function readEmbedded<Result>(folder: string, read: (view: EmbeddedView) => Promise<Result>): Promise<Result> {
  return holdContents(folder, (contents) => read(viewOf(contents)));
}

/** The size of each graph that is not empty, by its `g`. It needs no engine. */
export async function embeddedGraphSizes(folder: string): Promise<Record<string, number>> {
  return graphSizes(await readContents(folder));
}
