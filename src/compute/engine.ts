import type { Dialect, Sql } from '../relation/dialect.js';
import type { TextRow } from '../relation/text-row.js';

/** One job's session on DuckDB or Spark. Calls run one at a time, and stop when the job's signal aborts. */
export interface Engine {
  readonly dialect: Dialect;
  /** A scratch folder that the engine can read and write. `close` removes it. */
  readonly workDir: string;
  /** The memory limit of an engine in this process. */
  readonly memoryBytes?: number;
  run(statement: Sql): Promise<void>;
  /** For small results. */
  query(select: Sql): Promise<TextRow[]>;
  /** For results of any size, in bounded memory. */
  stream(select: Sql): AsyncIterable<TextRow[]>;
  /** Evaluates `select` once and keeps its rows under `name`, spilling to disk. */
  store(name: string, select: Sql): Promise<void>;
  /** Frees what `store` kept. */
  drop(name: string): Promise<void>;
  /** Writes zstd Parquet files into a new folder. */
  writeParquet(select: Sql, folder: string): Promise<void>;
  /** How far the running statement is, from 0 to 1, where the engine can tell. */
  progress?(): number | undefined;
  close(): Promise<void>;
}
