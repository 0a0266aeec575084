import { unionAll } from '../../sql/conditions.js';
import { emptyFlow, type Flow, unique } from '../flow.js';
import type { Merge } from '../pipeline.js';

export function sum(flows: readonly Flow[]): Flow {
  const filled = flows.filter((flow) => flow !== emptyFlow);
  if (filled.length < 2) return filled[0] ?? emptyFlow;
  return {
    select: unionAll(filled.map(({ select }) => `SELECT s, p, o, g FROM (${select}) AS branch`)),
    isHeld: filled.every(({ isHeld }) => isHeld),
  };
}

/** Every merge but the sum is one grouping, which spills, and gives a set. */
export function merge(flows: readonly Flow[], how: Merge): Flow {
  if (how.kind === 'sum') return sum(flows);
  if (how.kind === 'count' && how.least <= 1 && how.most >= flows.length) return unique(sum(flows));
  const tagged = flows.map(({ select }, at) => `SELECT s, p, o, g, ${at} AS branch FROM (${select}) AS quads`);
  const branches = flows.map((_, at) => `max(CASE WHEN branch = ${at} THEN 1 ELSE 0 END)`).join(' + ');
  const having = how.kind === 'count' ? `${branches} BETWEEN ${how.least} AND ${how.most}` : 'max(branch) = 0';
  return {
    select: `SELECT s, p, o, g FROM (${unionAll(tagged)}) AS tagged GROUP BY s, p, o, g HAVING ${having}`,
    isSet: true,
  };
}
