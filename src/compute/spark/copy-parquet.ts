import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { escapeHadoopGlob, spark } from '../../relation/spark-dialect.js';
import type { ClusterEngine } from '../cluster-engine.js';
import type { Shelf } from './shelf.js';

const parallelCopies = 4;

export const isParquet = (name: string): boolean => /^[^._].*\.parquet$/.test(name);

async function copyAll(names: readonly string[], copy: (name: string) => Promise<void>): Promise<void> {
  const limit = pLimit(parallelCopies);
  await Promise.all(names.map((name) => limit(copy, name))).finally(() => limit.clearQueue());
}

export async function copyFromShelf(engine: ClusterEngine, shelf: Shelf, from: string, folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const names = await committedFiles(engine, from, await shelf.list(from));
  await copyAll(names, (name) => shelf.download(`${from}/${name}`, join(folder, name)));
}

/** Databricks leaves the files of failed tasks beside the good ones, and only its own readers pass over them. */
async function committedFiles(engine: ClusterEngine, folder: string, listed: readonly string[]): Promise<string[]> {
  const files = listed.filter(isParquet);
  if (!listed.some((name) => /^_(started|committed)_/.test(name))) return files;
  const path = spark.identifier(escapeHadoopGlob(folder));
  const read = await engine.query(`SELECT DISTINCT _metadata.file_name AS name FROM parquet.${path}`);
  // With no rows, any one file gives the columns.
  return read.length > 0 ? read.map(({ name }) => name as string) : files.slice(0, 1);
}

export async function copyToShelf(shelf: Shelf, folder: string, to: string): Promise<void> {
  const names = (await readdir(folder)).filter(isParquet);
  await copyAll(names, (name) => shelf.upload(join(folder, name), `${to}/${name}`));
}
