import type { Engine } from '../../compute/engine.js';
import { counted } from '../../relation/build.js';
import type { Removal } from '../removal.js';
import { removalBySizes } from '../removal.js';
import type { SegmentSet } from './segment-set.js';
import { graphSizes, quadCount, quadsNotIn, segmentQuads } from './segment-set.js';

/** Of the old quads and the new together. Past it, comparing them would slow the job noticeably. */
const mostCompared = 500_000;

export async function removalByQuads(
  engine: Engine,
  before: SegmentSet,
  after: SegmentSet,
): Promise<Required<Removal>> {
  const { held, removed } = removalBySizes(graphSizes(before), graphSizes(after));
  if (removed !== null || held + quadCount(after) > mostCompared) return { held, removed };
  const counting = counted(quadsNotIn(segmentQuads(before), after), 'quads');
  // A replace is how a graph whose files are lost gets mended, so it must not fail on them.
  const [gone] = await engine.query(counting).catch(() => []);
  return { held, removed: gone ? Number(gone.quads) : null };
}
