import { randomUUID } from 'node:crypto';
import type { Compute } from '../compute/compute.js';
import type { Workspace } from '../pipeline/flow.js';
import { scan } from '../relation/build.js';
import { toSql } from '../relation/to-sql.js';

export const newRelation = (): string => `pipe_${randomUUID().replaceAll('-', '')}`;

export function workspaceOf(engine: Compute): Workspace {
  return {
    dialect: engine.dialect,
    query: (select) => engine.query(select),
    hold: (rows) => engine.hold(rows),
    async holdSelect(select) {
      const rows = await engine.hold(scan({ kind: 'select', select }, ['*']));
      return `(${toSql(rows, engine.dialect)})`;
    },
  };
}
