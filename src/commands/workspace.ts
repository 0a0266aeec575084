import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { isCluster } from '../compute/cluster-engine.js';
import type { Engine } from '../compute/engine.js';
import type { SparkEngine } from '../compute/spark/spark-engine.js';
import type { Workspace } from '../pipeline/flow.js';
import type { Sql } from '../relation/dialect.js';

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

/** Keeps the quads of a local SELECT on a cluster, and gives their SELECT there. */
export async function sendQuads(local: Engine, select: Sql, cluster: Engine): Promise<Sql> {
  const name = newRelation();
  const { uploadRows } = await import('../compute/spark/upload-rows.js');
  await uploadRows(local, select, cluster as SparkEngine, name);
  return `SELECT s, p, o, g FROM ${name}`;
}
