import type { Quads } from '../../relation/quads/quads.js';
import { holdContents } from './change-store.js';
import { type Contents, graphSizes, keepGraphs, readContents, selectSegments } from './contents.js';

/** One state of an embedded store, for local compute. */
export interface EmbeddedView {
  /** The size of each graph that is not empty, by its `g`. */
  readonly graphs: Readonly<Record<string, number>>;
  /** The quads of these graphs, given as `g` terms, or of all. */
  quads(graphs?: readonly string[]): Quads;
}

export function viewOf(folder: string, contents: Contents): EmbeddedView {
  return {
    graphs: graphSizes(contents.segments),
    quads(graphs) {
      const wanted = new Set(graphs);
      const { segments } = graphs ? keepGraphs(contents, (graph) => wanted.has(graph)) : contents;
      return { select: selectSegments(folder, segments) };
    },
  };
}

/** The view holds until `read` ends, whatever is written meanwhile. A store that was never written is empty. */
export function readEmbedded<Result>(folder: string, read: (view: EmbeddedView) => Promise<Result>): Promise<Result> {
  return holdContents(folder, (contents) => read(viewOf(folder, contents)));
}

/** The size of each graph that is not empty, by its `g`. It needs no engine. */
export async function embeddedGraphSizes(folder: string): Promise<Record<string, number>> {
  return graphSizes((await readContents(folder)).segments);
}
