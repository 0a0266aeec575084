import { unionAll } from '../../relation/conditions.js';
import type { Sql } from '../../relation/dialect.js';
import { joinLines } from '../../relation/quads/quad-lines.js';
import { emptyFlow, type Flow, setOfLines, unique } from '../flow.js';
import type { Merge } from '../pipeline.js';

export function sum(flows: readonly Flow[]): Flow {
  const filled = flows.filter((flow) => flow !== emptyFlow);
  if (filled.length < 2) return filled[0] ?? emptyFlow;
  return {
    select: unionAll(filled.map(({ select }) => `SELECT s, p, o, g FROM (${select}) AS branch`)),
    lines: joinLines(filled.map(({ lines }) => lines)),
    isHeld: filled.every(({ isHeld }) => isHeld),
  };
}

/** Every merge but the sum is one grouping, which spills, and gives a set. */
export function merge(flows: readonly Flow[], how: Merge): Flow {
  if (how.kind === 'sum') return sum(flows);
  if (how.kind === 'count' && how.least <= 1 && how.most >= flows.length) return unique(sum(flows));
  const branches = flows.map((_, at) => `max(CASE WHEN branch = ${at} THEN 1 ELSE 0 END)`).join(' + ');
  const having = how.kind === 'count' ? `${branches} BETWEEN ${how.least} AND ${how.most}` : 'max(branch) = 0';
  const grouped = (columns: Sql, selects: readonly (Sql | undefined)[]): Sql => {
    const tagged = selects.map((select, at) => `SELECT ${columns}, ${at} AS branch FROM (${select}) AS quads`);
    return `SELECT ${columns} FROM (${unionAll(tagged)}) AS tagged GROUP BY ${columns} HAVING ${having}`;
  };
  const lines = joinLines(flows.map((flow) => flow.lines));
  if (lines)
    return setOfLines({
      ...lines,
      select: grouped(
        'line',
        flows.map((flow) => flow.lines?.select),
      ),
    });
  return {
    select: grouped(
      's, p, o, g',
      flows.map(({ select }) => select),
    ),
    isSet: true,
  };
}
