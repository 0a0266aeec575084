import type { LocalEngine } from '../../../compute/compute.js';
import { redactSecrets } from '../../../errors/redact-secrets.js';
import type { Job } from '../../../jobs/job.js';
import { abandonedJobs, endJob } from '../../../jobs/journal/end-job.js';
import type { Participant } from '../../commit.js';
import type { SparqlStore } from '../../sparql-store.js';
import { cleanUp, confirm, discard, prepare, swap } from '../steps.js';
import { StoreClient } from '../store-client.js';
import { type Payload, type StoreWrite, type WriteState, writtenGraphs } from '../store-write.js';
import { rollBack } from '../transaction.js';
import { lockGraphs } from './lock-graphs.js';
import { closingLedger, type StorePoint } from './store-point.js';

/** One write to one store, with all that it takes to go on. */
export interface WriteSetup extends Payload {
  readonly target: SparqlStore;
  readonly engine: LocalEngine;
  readonly state: WriteState;
  readonly resumed: boolean;
  persist(state: WriteState): Promise<void>;
}

const graphsOf = (state: WriteState): readonly string[] =>
  state.claimed ?? [...(state.write.mode === 'replace' ? state.write.graphs : []), ...writtenGraphs(state)];

/**
 * Hands `use` these writes as participants, once no other live job of this home has their graphs. Their stores are
 * locked in one order, so no two jobs deadlock.
 */
export function openWrites(
  job: Job,
  setups: readonly WriteSetup[],
  use: (participants: readonly Participant[]) => Promise<void>,
): Promise<void> {
  const notice = (message: string): void => job.emit({ kind: 'notice', message });
  const onRetry = ({ message }: Error): void => notice(`${message} Trying again.`);
  const sent = setups.map(() => 0);
  const writes = setups
    .toSorted((left, right) => (left.target.url < right.target.url ? -1 : 1))
    .map(
      ({ target, ...setup }, at): StoreWrite => ({
        ...setup,
        client: new StoreClient(target, { signal: job.signal, onRetry }),
        notice,
        progress(phase, fraction) {
          sent[at] = fraction ?? 1;
          const all = sent.reduce((sum, part) => sum + part, 0) / sent.length;
          job.emit(all < 1 ? { kind: 'phase', phase: 'sending', fraction: all } : { kind: 'phase', phase, fraction });
        },
      }),
    );
  const hold = ([write, ...rest]: readonly StoreWrite[]): Promise<void> => {
    if (!write) return use(writes.map((one) => participantOf(job, one)));
    const {
      client: { target },
      state,
    } = write;
    // The owner stands for the graphs that its last job wrote, which only the store knows.
    return lockGraphs(job, target.url, [...graphsOf(state), state.owner], async () => {
      // A dead job's open transaction would hold the store's one write lock until it timed out.
      for (const [, { state: dead }] of await abandonedWrites(job, write)) {
        await rollBack(closingLedger(target, dead)).catch(() => {});
      }
      return hold(rest);
    });
  };
  return hold(writes);
}

const participantOf = (job: Job, write: StoreWrite): Participant => ({
  stage: () => prepare(write),
  swap: () => swap(write),
  confirm: () => finishWrite(job, write),
});

/** Confirms a write that has been swapped, cleans up after it, and ends the abandoned jobs that it supersedes. */
async function finishWrite(job: Job, write: StoreWrite): Promise<void> {
  await confirm(write);
  write.progress('cleaning up');
  await cleanUp(write);
  const graphs = new Set(graphsOf(write.state));
  for (const [name, { kind, state }] of await abandonedWrites(job, write)) {
    if (state.id > write.state.id || !graphsOf(state).some((graph) => graphs.has(graph))) continue;
    const undo = (): Promise<string> => discard(closingLedger(write.client.target, state));
    // Another kind of point has more to remove, which the sweep after this job sees to.
    await endJob(job.home, name, 'superseded', undo, { keepPoint: kind !== 'store' });
  }
}

async function abandonedWrites(job: Job, { client }: StoreWrite): Promise<[string, StorePoint][]> {
  return (await abandonedJobs(job.home)).flatMap(({ name, resumePoint }) => {
    const point = resumePoint as StorePoint | undefined;
    const isSameStore = redactSecrets(point?.target?.url ?? '') === redactSecrets(client.target.url);
    return point?.state && isSameStore ? [[name, point] as [string, StorePoint]] : [];
  });
}
