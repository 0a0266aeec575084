import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll } from 'vitest';
import { openEngine } from '../../src/compute/open-engine.js';
import type { SparkEngine } from '../../src/compute/spark/spark-engine.js';
import { type RunningSpark, sparkConnect } from '../services/spark.js';
import { scratch } from './scratch.js';

/** An engine outside any job. The caller closes it. */
export async function openTestEngine(compute: string, overrides = {}) {
  const path = scratch();
  const job = {
    name: `QuadrilleTest${randomUUID().slice(0, 8)}`,
    home: path('home'),
    folder: path('job'),
    spool: path('spool'),
    signal: new AbortController().signal,
    emit() {},
    ...overrides,
  };
  return (await openEngine(job as never, compute)) as SparkEngine;
}

/** Call inside `describe.runIf(await available(sparkConnect))`. Its fields are set before the first test. */
export function useSpark() {
  const spark = {} as RunningSpark;
  beforeAll(async () => void Object.assign(spark, await sparkConnect.start()));
  afterAll(() => spark.stop?.());
  return spark;
}
