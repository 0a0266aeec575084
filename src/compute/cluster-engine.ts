import type { Sql } from '../relation/dialect.js';
import type { TextRow } from '../relation/text-row.js';
import type { Compute } from './compute.js';
import type { Engine } from './engine.js';
import type { Executors } from './executors.js';

export type Settings = Readonly<Record<string, string>>;

/** Rows that SQL alone cannot name. `secrets` join `options`, by a route that keeps them out of files and logs. */
export type Frame =
  | { readonly kind: 'sql'; readonly sql: Sql }
  /** In at most `tasks` partitions, where that is given. */
  | { readonly kind: 'select'; readonly input: Frame; readonly columns: readonly Sql[]; readonly tasks?: number }
  | {
      readonly kind: 'read';
      readonly format: string;
      readonly paths?: readonly string[];
      readonly options?: Settings;
      readonly secrets?: Settings;
      /** For JDBC: one partition each. */
      readonly predicates?: readonly string[];
    }
  /** One row, with one column, `content`. Unlike a SQL literal, it appears in no plan. */
  | { readonly kind: 'text'; readonly content: string }
  /** A function of the runner module, run on each partition. `columns` are all of its input's. `schema` is its result's, in DDL. */
  | {
      readonly kind: 'python';
      readonly input: Frame;
      readonly function: 'post' | 'pack' | 'unpack';
      readonly columns: readonly Sql[];
      readonly schema: string;
      readonly options?: Settings;
      readonly secrets?: Settings;
    };

export interface Field {
  readonly name: string;
  /** Spark's name for it, with no precision or length: `long`, `decimal`, `timestamp_ntz`. */
  readonly type: string;
  /** Spark's metadata, as JSON. */
  readonly metadata: string;
}

/** What the cluster's readers need from Spark beyond SQL. */
export interface ClusterEngine extends Compute {
  readonly executors: Executors;
  /** Whether `workDir` is storage that the executors share, and that outlasts them. */
  readonly hasStaging: boolean;
  /** On a platform that lists runs, the work that follows belongs to this mapping's. */
  beginRun(mapping: string): Promise<void>;
  /** Keeps the rows under `name`, where that is given. */
  send(select: Sql, name?: string): Promise<Sql>;
  collect(frame: Frame): Promise<TextRow[]>;
  describe(frame: Frame): Promise<Field[]>;
  /** Names the frame without evaluating it. */
  view(name: string, frame: Frame): Promise<void>;
  /** As `store`. */
  storeFrame(name: string, frame: Frame): Promise<void>;
  /** Puts one of the client's jars on the class path of the driver and the executors. */
  addJar(path: string): Promise<void>;
}

export const isCluster = (engine: Engine): engine is ClusterEngine => 'storeFrame' in engine;

export const sqlFrame = (sql: Sql): Frame => ({ kind: 'sql', sql });
