import { randomUUID } from 'node:crypto';
import type { Compute } from '../compute/compute.js';
import type { Workspace } from '../pipeline/flow.js';

export const newRelation = (): string => `pipe_${randomUUID().replaceAll('-', '')}`;

export function workspaceOf(engine: Compute): Workspace {
  return {
    dialect: engine.dialect,
    query: (select) => engine.query(select),
    hold: (select) => engine.hold(select),
  };
}
