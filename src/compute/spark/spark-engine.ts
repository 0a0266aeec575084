import { randomUUID } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { debuglog } from 'node:util';
import pLimit from 'p-limit';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { sort, stored, table, written } from '../../relation/build.js';
import type { Dialect } from '../../relation/dialect.js';
import { duckdb } from '../../relation/duckdb-dialect.js';
import type { Quads } from '../../relation/quads/quads.js';
import type { Relation } from '../../relation/relation.js';
import type { Sql } from '../../relation/scalar.js';
import { escapeHadoopGlob, spark } from '../../relation/spark-dialect.js';
import type { TextRow } from '../../relation/text-row.js';
import { type Query, toSql } from '../../relation/to-sql.js';
import type { Snapshot } from '../../snapshot/snapshot.js';
import { quadsFolder, snapshotQuads } from '../../snapshot/snapshot.js';
import type { ClusterEngine } from '../cluster-engine.js';
import type { KeptSnapshot, LocalEngine } from '../compute.js';
import type { Executors } from '../executors.js';
import type { Field, Frame, Settings } from '../frame.js';
import { sqlFrame } from '../frame.js';
import { openLocalEngine } from '../local/duckdb-engine.js';
import { finishSnapshot } from '../summarize.js';
import { runsOnClient } from './cluster-settings.js';
import { copyFromShelf, copyToShelf } from './copy-parquet.js';
import { fetchInSlices } from './fetch-in-slices.js';
import { sendInSlices } from './send-in-slices.js';
import type { SessionOptions, SparkSession, Step } from './session.js';
import type { Staging } from './shelf.js';
import { sparkError } from './spark-error.js';
import { sparkExecutors } from './spark-executors.js';
import { closeAndRemove } from './staging.js';
import { writeUpload } from './write-upload.js';

export interface SparkEngineOptions {
  readonly session: SparkSession;
  readonly staging?: Staging;
  readonly job: Omit<SessionOptions, 'onProgress'>;
  /** The session's latest report. */
  readonly progress: { fraction?: number };
  /** The compute's properties, whose secrets no message may repeat. */
  readonly properties: Settings;
  /** Whether the platform keeps secrets out of its logs. */
  readonly hidesSecrets: boolean;
  readonly postingTasks: number;
}

/** `NODE_DEBUG=quadrille` prints each step with its time. */
const debug = debuglog('quadrille');

const format: Settings = {
  // Row groups are what a reading task takes, and what a writing task holds in memory.
  'parquet.block.size': String(32 << 20),
  // No query skips rows by statistics, and most values are too varied for a dictionary. Both cost a sixth of a write.
  'parquet.column.statistics.enabled': 'false',
  'parquet.size.statistics.enabled': 'false',
  'parquet.enable.dictionary': 'false',
  'parquet.enable.dictionary#p': 'true',
  'parquet.enable.dictionary#g': 'true',
};
const scratchFormat: Settings = { ...format, compression: 'snappy' };
const snapshotFormat: Settings = { ...format, compression: 'zstd', 'parquet.compression.codec.zstd.level': '1' };

/** Spark, however it was launched. */
export class SparkEngine implements ClusterEngine {
  readonly dialect: Dialect = spark;
  readonly workDir: string;
  readonly hasStaging: boolean;
  readonly executors: Executors;
  /** Set while a job could be resumed from what it staged. */
  keepsStaging = false;
  private currentRun: string | undefined;
  private client: Promise<LocalEngine> | undefined;
  private readonly turn = pLimit(1);
  private readonly rowsWritten = new Map<string, number>();
  private readonly secrets: Record<string, string>;

  constructor(private readonly options: SparkEngineOptions) {
    this.hasStaging = options.staging !== undefined;
    this.workDir = options.staging?.folder ?? join(options.job.spool, unique('engine'));
    this.executors = sparkExecutors(this, {
      origin: { compute: options.job.compute, id: options.job.id },
      tasks: options.postingTasks,
      runsOnClient: runsOnClient(options.properties),
    });
    this.secrets = { ...options.properties };
  }

  /** Whether the platform lists a run for each mapping. */
  private get listsRuns(): boolean {
    return this.options.session.beginRun !== undefined;
  }

  progress(): number | undefined {
    return this.options.progress.fraction;
  }

  local(): Promise<LocalEngine> {
    const { spool, memoryLimit, signal } = this.options.job;
    this.client ??= openLocalEngine({ workDir: spool, memoryLimit, signal });
    return this.client;
  }

  async beginRun(mapping: string): Promise<void> {
    this.currentRun = mapping;
    await this.guard(() => this.options.session.beginRun?.(mapping));
  }

  async run(statement: Sql): Promise<void> {
    await this.perform({ kind: 'execute', sql: statement });
  }

  query(rows: Query): Promise<TextRow[]> {
    return this.collect(frameOf(rows));
  }

  collect(frame: Frame): Promise<TextRow[]> {
    return this.perform({ kind: 'collect', frame });
  }

  async describe(frame: Frame): Promise<Field[]> {
    return (await this.perform({ kind: 'describe', frame })) as unknown as Field[];
  }

  async *stream(rows: Query): AsyncIterable<TextRow[]> {
    const [local, folder] = await this.localFolder();
    try {
      // Files are read in any order, so rows are sorted once they have arrived.
      const sorted = typeof rows !== 'string' && rows.kind === 'sort' ? rows : undefined;
      await this.writeParquet(sorted?.input ?? rows, folder);
      yield* local.stream(
        sorted ? sort(written(folder, sorted), sorted.by) : `SELECT * FROM ${duckdb.parquet([folder])}`,
      );
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  async view(name: string, frame: Frame): Promise<void> {
    await this.perform({ kind: 'view', name, frame });
  }

  async store(name: string, rows: Query): Promise<void> {
    await this.storeFrame(name, frameOf(rows));
  }

  async storeFrame(name: string, frame: Frame): Promise<void> {
    if (!this.hasStaging) return void (await this.perform({ kind: 'checkpoint', name, frame }));
    const folder = `${this.workDir}/${unique(name)}`;
    await this.write(frame, folder, scratchFormat);
    await this.view(name, parquetFrame(folder));
    await this.checkWritten(folder, name);
  }

  drop(name: string): Promise<void> {
    return this.run(`DROP VIEW IF EXISTS ${name}`);
  }

  /** A folder under `workDir` is on the staging storage, if there is any. Every other folder is on the client. */
  async writeParquet(rows: Query, folder: string): Promise<void> {
    const { staging } = this.options;
    if (staging && folder.startsWith(`${staging.folder}/`)) {
      await this.write(frameOf(rows), folder, snapshotFormat);
      await this.checkWritten(folder, spark.parquet([folder]));
    } else if (staging?.shelf) {
      const staged = `${staging.folder}/${unique('rows')}`;
      await this.writeParquet(rows, staged);
      await this.download(staged, folder);
    } else {
      await fetchInSlices(this, frameOf(rows), folder, unique('packed'));
    }
  }

  /** Brings a folder of Parquet files from the staging storage to the client. */
  download(staged: string, folder: string): Promise<void> {
    const shelf = this.options.staging?.shelf;
    if (shelf) return copyFromShelf(this, shelf, staged, folder);
    return fetchInSlices(this, parquetFrame(staged), folder, unique('packed'));
  }

  async send(rows: Relation): Promise<Relation> {
    const name = unique('sent');
    await this.upload(name, rows);
    return table(name, rows.columns, rows);
  }

  async upload(name: string, rows: Query): Promise<void> {
    const [local, folder] = await this.localFolder();
    const schema = await writeUpload(local, toSql(rows, duckdb), folder);
    const shelf = this.options.staging?.shelf;
    if (shelf) {
      const staged = `${this.workDir}/${unique(name)}`;
      await copyToShelf(shelf, folder, staged);
      await this.view(name, parquetFrame(staged));
    } else await sendInSlices(this, folder, name, schema);
    await rm(folder, { recursive: true });
  }

  async fetch(rows: Relation): Promise<Relation> {
    const [, folder] = await this.localFolder();
    await this.writeParquet(rows, folder);
    return written(folder, rows);
  }

  async fetchQuads(quads: Quads, needs = 'relation'): Promise<Quads> {
    const { lines, summary } = quads;
    if (needs === 'lines' && lines && summary && !this.listsRuns)
      return { relation: table('not_fetched', []), lines: await this.fetch(lines), summary };
    const [, folder] = await this.localFolder();
    return snapshotQuads(await this.snapshot(quads, folder));
  }

  async hold(rows: Relation): Promise<Relation> {
    const name = unique('held');
    await this.store(name, rows);
    return stored(name, rows);
  }

  async snapshot(quads: Quads, folder: string): Promise<Snapshot> {
    await this.writeQuads(quads, quadsFolder(folder));
    return finishSnapshot(this, quads, folder);
  }

  async keepSnapshot({ relation, summary }: Quads, folder: string): Promise<KeptSnapshot> {
    const quads = { relation: await this.hold(relation), summary };
    return { snapshot: await this.snapshot(quads, folder), quads };
  }

  /** As `writeParquet`, with each mapping's quads in a run of its own on a platform that lists runs. */
  async writeQuads(quads: Quads, folder: string): Promise<void> {
    if (!this.listsRuns || !quads.parts?.length) return this.writeParquet(quads.relation, folder);
    const isLater = ({ mapping }: { mapping: string }): number => Number(mapping !== this.currentRun);
    for (const { mapping, relation } of quads.parts.toSorted((left, right) => isLater(left) - isLater(right))) {
      await this.beginRun(mapping);
      await this.writeParquet(relation, folder);
    }
  }

  async addJar(path: string): Promise<void> {
    await this.guard(() => this.options.session.addJar(path));
  }

  /** A clean-up that fails must not hide how the job ended. */
  async close(): Promise<void> {
    const { session, staging, job } = this.options;
    await this.client?.then((local) => local.close()).catch(() => {});
    if (staging && !this.keepsStaging) {
      await closeAndRemove(session, staging).catch((error) =>
        job.onNotice(`${staging.folder} was not removed: ${sparkError(error, this.secrets).message}`),
      );
    } else await session.close();
    if (!staging) await rm(this.workDir, { recursive: true, force: true });
  }

  private async localFolder(): Promise<[LocalEngine, string]> {
    const local = await this.local();
    return [local, await mkdtemp(join(local.workDir, 'rows-'))];
  }

  private async write(frame: Frame, folder: string, options: Settings): Promise<void> {
    const counts = this.options.staging?.isInDoubt ?? false;
    const [result] = await this.perform({ kind: 'write', frame, folder, options, counts });
    this.rowsWritten.set(folder, (this.rowsWritten.get(folder) ?? 0) + Number(result?.rows ?? 0));
  }

  /** Where a plain path is not shared, each executor writes to its own disk, and Spark reports success. */
  private async checkWritten(folder: string, relation: Sql): Promise<void> {
    const rows = this.rowsWritten.get(folder) ?? 0;
    if (rows === 0) return;
    const [found] = await this.query(`SELECT count(*) AS n FROM ${relation}`);
    if (Number(found?.n) >= rows) return;
    throw new QuadrilleError(
      'staging-not-shared',
      `Spark wrote ${rows} rows to ${folder}, and finds ${found?.n} there.`,
      {
        hint: 'spark.staging.dir must be one storage for the driver and every executor, such as S3, HDFS or NFS.',
      },
    );
  }

  private async perform(step: Step): Promise<TextRow[]> {
    if ('frame' in step) this.noteSecrets(step.frame);
    const start = performance.now();
    const rows = await this.guard(() => this.options.session.perform(step));
    const sql = 'frame' in step && step.frame.kind === 'sql' ? step.frame.sql : '';
    debug('%d ms, from %d ms: %s %s', Math.round(performance.now() - start), Math.round(start), step.kind, sql);
    return rows;
  }

  private noteSecrets(frame: Frame): void {
    if ('input' in frame) this.noteSecrets(frame.input);
    if (frame.kind !== 'read' || !frame.secrets) return;
    if (!this.options.hidesSecrets) throw cannotHideSecrets();
    Object.assign(this.secrets, frame.secrets);
  }

  private guard<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const { signal } = this.options.job;
    return this.turn(async () => {
      signal.throwIfAborted();
      try {
        return await work();
      } catch (error) {
        signal.throwIfAborted();
        throw sparkError(error as Error, this.secrets);
      } finally {
        this.options.progress.fraction = undefined;
      }
    });
  }
}

const unique = (name: string): string => `${name}_${randomUUID().slice(0, 8)}`;

const frameOf = (rows: Query): Frame => sqlFrame(toSql(rows, spark));

const parquetFrame = (folder: string): Frame => ({
  kind: 'read',
  format: 'parquet',
  paths: [escapeHadoopGlob(folder)],
});

const cannotHideSecrets = (): QuadrilleError =>
  new QuadrilleError('cannot-hide-secrets', "This Spark server would write the database's password to its logs.", {
    hint: 'It refuses the setting spark.sql.redaction.string.regex. Allow that, or use another way to launch.',
  });
