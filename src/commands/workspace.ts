import type { Compute } from '../compute/compute.js';
import type { Workspace } from '../pipeline/flow.js';

export const workspaceOf = (compute: Compute): Workspace => ({
  dialect: compute.dialect,
  query: (rows) => compute.query(rows),
  hold: (rows) => compute.hold(rows),
});
