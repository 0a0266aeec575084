import { rmSync } from 'node:fs';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { LoadOptions } from '../source.js';
import { readError } from './describe-read.js';
import type { OpenReads } from './open-reads.js';
import type { PartitionedRead } from './partition-reads.js';
import { paddedFields, type SegmentLoader } from './segment-loader.js';
import { exactValue, rowsName, withRows } from './select-rows.js';
import { openSession, type Session } from './session.js';
import { type Segment, Spool } from './spool.js';

interface Partition {
  readonly described: PartitionedRead;
  readonly partition: number;
}

const helperAttempts = 3;
const progressIntervalMs = 200;

/**
 * Fetches every partition once. The first connection works through them, and helpers take what they can. A helper
 * that is dropped puts its partition back and reconnects, and one that cannot connect leaves the work to the rest.
 */
export async function fetchPartitions(
  { session, reads, snapshot }: OpenReads,
  loader: SegmentLoader,
  options: LoadOptions,
  stop: (error: unknown) => void,
): Promise<void> {
  const waiting = reads.flatMap((described) => described.predicates.map((_, partition) => ({ described, partition })));

  // Losing the first connection restarts the whole load, so its rows need not wait for their partition's end.
  const lead = async (): Promise<void> => {
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      const { described } = next;
      await fetchPartition(session, next, options, (segment) => loader.add(described, segment));
    }
  };

  const drain = async (helper: Session): Promise<void> => {
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      const segments: Segment[] = [];
      try {
        await fetchPartition(helper, next, options, (segment) => segments.push(segment));
      } catch (error) {
        for (const { path } of segments) rmSync(path);
        waiting.unshift(next);
        throw error;
      }
      for (const segment of segments) loader.add(next.described, segment);
    }
  };

  const help = async (): Promise<void> => {
    const connection = { ...session.connection, addresses: [session.address] };
    for (let attempt = 0; attempt < helperAttempts && waiting.length > 0; attempt++) {
      const helper = await openSession(connection, { signal: options.signal, snapshot }).catch(() => undefined);
      if (!helper) return;
      await drain(helper)
        .finally(helper.end)
        .catch((error) => {
          if (!isTransient(error)) throw error;
        });
    }
  };

  const isSplit = waiting.length > reads.length;
  const helpers =
    isSplit || snapshot !== undefined ? Math.min(session.connection.maxConnections, waiting.length) - 1 : 0;
  await Promise.all([lead(), ...Array.from({ length: helpers }, help)].map((work) => work.catch(stop)));
  options.signal.throwIfAborted();
  await lead();
}

export const isTransient = (error: unknown): boolean => error instanceof QuadrilleError && error.kind === 'transient';

async function fetchPartition(
  session: Session,
  { described, partition }: Partition,
  { engine, limit, onProgress }: LoadOptions,
  onSegment: (segment: Segment) => void,
): Promise<void> {
  const { read, needed, predicates } = described;
  const fields = paddedFields(
    needed.map((position) => exactValue(described, position)),
    '0',
  );
  const rest = `WHERE ${predicates[partition]}${limit === undefined ? '' : ` LIMIT ${Math.trunc(limit)}`}`;
  const select = withRows(described, `SELECT ${fields.join(', ')} FROM ${rowsName} ${rest}`);
  const spool = new Spool(engine.workDir, onSegment);
  const report = (done: boolean): void =>
    onProgress({ relation: read.relation, partition, partitions: predicates.length, rows: spool.rows, done });
  report(false);
  let reported = Date.now();
  try {
    await session.copy(select, (bytes) => {
      spool.write(bytes);
      if (Date.now() - reported < progressIntervalMs) return;
      reported = Date.now();
      report(false);
    });
  } catch (error) {
    spool.abandon();
    throw readError(session, read, error as Error);
  }
  spool.finish();
  report(true);
}
