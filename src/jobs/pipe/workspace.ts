import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Workspace } from '../../pipeline/flow.js';
import { isCluster } from '../../sql/cluster-engine.js';
import type { Engine } from '../../sql/engine.js';

export const newRelation = (): string => `pipe_${randomUUID().replaceAll('-', '')}`;

export function workspaceOf(engine: Engine): Workspace {
  return {
    dialect: engine.dialect,
    query: (select) => engine.query(select),
    async hold(select) {
      const name = newRelation();
      if (isCluster(engine)) return engine.store(name, select).then(() => name);
      // Parquet leaves all the memory to the next step, and lets it read only the columns that it needs.
      const folder = join(engine.workDir, name);
      await engine.writeParquet(select, folder);
      return engine.dialect.parquet([folder]);
    },
  };
}
