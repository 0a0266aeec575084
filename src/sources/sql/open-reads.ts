import type { Read } from '../../plan/read.js';
import type { LoadOptions } from '../source.js';
import { parseConnection } from './connection.js';
import { type DescribedRead, describeRead, readError } from './describe-read.js';
import { type PartitionedRead, type PartitionOptions, partitionReads } from './partition-reads.js';
import { openSession, type Session } from './session.js';

export interface OpenReads {
  /** Holds the snapshot, and a lock on each table that keeps its columns as they were described. */
  readonly session: Session;
  readonly reads: readonly PartitionedRead[];
  /** What other connections join, where the database can share one. */
  readonly snapshot: string | undefined;
}

export type ReadOptions = PartitionOptions & Pick<LoadOptions, 'properties' | 'signal'>;

/** Describes and partitions a job's reads in one state of the database, which lasts while `use` runs. */
export async function withOpenReads<Result>(
  reads: readonly Read[],
  options: ReadOptions,
  use: (open: OpenReads) => Promise<Result>,
): Promise<Result> {
  const session = await openSession(parseConnection(options.properties), { signal: options.signal });
  try {
    const described: DescribedRead[] = [];
    for (const read of reads) {
      described.push(
        await describeRead(session, read).catch((error) => Promise.reject(readError(session, read, error))),
      );
    }
    const partitioned = await partitionReads(session, described, options);
    const { exportSnapshot } = session.vendor;
    const exported =
      exportSnapshot &&
      session.query(exportSnapshot).catch((error) => Promise.reject(readError(session, reads[0] as Read, error)));
    const [{ snapshot } = {}] = (await exported) || [];
    return await use({ session, reads: partitioned, snapshot: snapshot ?? undefined });
  } finally {
    session.end();
  }
}
