import { createHash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import { resolve } from 'node:path';
import { dataSources } from '../catalog/data-sources.js';
import { readProperties, resolveSecrets } from '../catalog/properties.js';
import { openSparkEngine } from '../compute/spark/open-spark-engine.js';
import type { JobLabels } from '../compute/spark/session.js';
import type { SparkEngine } from '../compute/spark/spark-engine.js';
import type { Job } from './job.js';

/** A registered name wins over a file of the same name. */
async function findCompute(compute: string, home: string) {
  const registered = await dataSources.find(compute, { home });
  const isFile = (await stat(compute).catch(() => undefined))?.isFile() || /[\\/]|\.properties$/i.test(compute);
  if (!registered && isFile) return { reference: resolve(compute), properties: await readProperties(compute) };
  return { reference: compute, properties: (await dataSources.get(compute, { home })).properties };
}

export async function openCompute(job: Job, compute: string, labels: JobLabels = {}): Promise<SparkEngine> {
  const { properties } = await findCompute(compute, job.home);
  // Job names are unique only within one home, and a cluster serves many.
  const owner = createHash('sha256').update(`${hostname()}\n${job.folder}`).digest('hex').slice(0, 12);
  return openSparkEngine(resolveSecrets(properties), {
    name: job.name,
    id: `${job.name.replace(/[^\w-]/g, '').slice(-80)}-${owner}`,
    labels,
    spool: job.spool,
    signal: job.signal,
    memoryLimit: job.memoryLimit,
    onNotice: (message) => job.emit({ kind: 'notice', message }),
  });
}
