import { extend, group, pick, union } from '../../relation/build.js';
import { joinLines } from '../../relation/quads/quad-lines.js';
import { quadColumns } from '../../relation/quads/quads.js';
import type { Relation } from '../../relation/relation.js';
import { column, expr, separated } from '../../relation/scalar.js';
import { emptyFlow, type Flow, setOfLines, unique } from '../flow.js';
import type { Merge } from '../pipeline.js';

export function sum(flows: readonly Flow[]): Flow {
  const filled = flows.filter((flow) => flow !== emptyFlow);
  if (filled.length < 2) return filled[0] ?? emptyFlow;
  return {
    relation: union(filled.map(({ relation }) => relation)),
    lines: joinLines(filled.map(({ lines }) => lines)),
    isHeld: filled.every(({ isHeld }) => isHeld),
  };
}

/** Every merge but the sum is one grouping, which spills, and gives a set. */
export function merge(flows: readonly Flow[], how: Merge): Flow {
  if (how.kind === 'sum') return sum(flows);
  if (how.kind === 'count' && how.least <= 1 && how.most >= flows.length) return unique(sum(flows));
  const branch = column('branch');
  const branches = separated(
    flows.map((_, at) => expr`max(CASE WHEN ${branch} = ${at} THEN 1 ELSE 0 END)`),
    ' + ',
  );
  const having =
    how.kind === 'count' ? expr`${branches} BETWEEN ${how.least} AND ${how.most}` : expr`max(${branch}) = 0`;
  const grouped = (columns: readonly string[], parts: readonly { relation: Relation }[]): Relation => {
    const tagged = parts.map(({ relation }, at) => extend(pick(relation, columns), { branch: String(at) }));
    return group(union(tagged), columns, {}, having);
  };
  const lines = joinLines(flows.map((flow) => flow.lines));
  if (!lines) return { relation: grouped(quadColumns, flows), isSet: true };
  return setOfLines({
    ...lines,
    relation: grouped(
      ['line'],
      flows.flatMap((flow) => flow.lines ?? []),
    ),
  });
}
