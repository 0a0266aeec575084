import type { Compute } from '../../compute/compute.js';
import { writeSegment } from './change-store.js';
import { graphSizes, liveQuads, type Segment, selectSegments } from './contents.js';

const fanOut = 8;

/**
 * Rewrites the segments that are mostly cleared, and merges those of the touched graphs once eight are of one size.
 * A quad is thus rewritten a logarithmic number of times, however many small writes follow it.
 */
export async function compact(
  engine: Compute,
  folder: string,
  segments: readonly Segment[],
  touched: readonly string[],
): Promise<Segment[]> {
  const bySize = new Map<number, Segment[]>();
  for (const segment of segments.filter(({ graphs }) => touched.some((graph) => graph in graphs))) {
    const size = Math.floor(Math.log(liveQuads(segment)) / Math.log(fanOut));
    bySize.set(size, [...(bySize.get(size) ?? []), segment]);
  }
  const crowded = [...bySize.values()].filter((alike) => alike.length >= fanOut).flat();
  const merged = new Set([...crowded, ...segments.filter((segment) => liveQuads(segment) * 2 < segment.written)]);
  if (merged.size === 0) return [...segments];
  const graphs = Object.keys(graphSizes([...merged])).length;
  const rewritten = await writeSegment(engine, folder, { select: selectSegments(folder, [...merged]) }, graphs);
  return [...segments.filter((segment) => !merged.has(segment)), ...rewritten];
}
