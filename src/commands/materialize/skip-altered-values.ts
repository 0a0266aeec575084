import type { Engine } from '../../compute/engine.js';
import { summarize } from '../../compute/summarize.js';
import type { Job } from '../../jobs/job.js';
import type { ErrorPolicy } from '../../options/graphs.js';
import { filter, pick } from '../../relation/build.js';
import { expr } from '../../relation/scalar.js';
import type { Target } from '../../writeback/target.js';
import { collectRejects } from '../rejects/rejects.js';
import type { Materialized } from './materialize.js';

/** Where data errors are skipped, leaves out the values that the target would change. Otherwise the write refuses them. */
export async function skipAlteredValues(
  job: Job,
  engine: Engine,
  made: Materialized,
  target: Target,
  policy: ErrorPolicy,
): Promise<Materialized> {
  const { valueLimits: limits = [] } = target;
  if (limits.length === 0) return made;
  const rejects = collectRejects(job, policy, async () => [], made.skipped);
  if (rejects.stopsAtFirst) return made;

  const { alteration, isAltered } = await import('../../writeback/altered-values.js');
  const all = made.quads.relation;
  const altered = isAltered(limits, engine.dialect);
  for await (const rows of engine.stream(pick(filter(all, altered), ['s', 'p', 'o']))) {
    await rejects.sink(
      rows.map(({ s, p, o }) => {
        const { text, type, effect } = alteration(limits, o as string);
        return { subject: s as string, value: text, reason: `is an xsd:${type} of ${p}, and the store ${effect}` };
      }),
    );
  }
  if (rejects.skipped() === made.skipped) return made;
  const relation = filter(all, expr`NOT (${altered})`);
  const summary = await summarize(engine, relation);
  return {
    ...made,
    quads: { relation, summary },
    triples: summary.quads,
    skipped: rejects.skipped(),
    rejects: rejects.file(),
  };
}
