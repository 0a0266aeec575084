import type { LocalEngine } from '../../../compute/compute.js';
import { toQuadrilleError } from '../../../errors/describe-error.js';
import { QuadrilleError } from '../../../errors/quadrille-error.js';
import { redactSecrets } from '../../../errors/redact-secrets.js';
import type { Job } from '../../../jobs/job.js';
import { abandonedJobs, endJob } from '../../../jobs/journal/end-job.js';
import type { SparqlStore } from '../../target.js';
import { cleanUp, confirm, discard } from '../steps.js';
import { StoreClient } from '../store-client.js';
import { type Payload, type StoreWrite, type WriteState, writtenGraphs } from '../store-write.js';
import { rollBack } from '../transaction.js';
import { lockGraphs } from './lock-graphs.js';
import { closingLedger, type StorePoint } from './store-point.js';

export interface WriteSetup extends Payload {
  readonly target: SparqlStore;
  readonly engine: LocalEngine;
  readonly state: WriteState;
  readonly resumed: boolean;
  persist(state: WriteState): Promise<void>;
}

const graphsOf = (state: WriteState): readonly string[] =>
  state.claimed ?? [...(state.write.mode === 'replace' ? state.write.graphs : []), ...writtenGraphs(state)];

/** Hands `use` a write of this job, once no other live job of this home has its graphs. */
export function openWrite<Result>(
  job: Job,
  setup: WriteSetup,
  use: (write: StoreWrite) => Promise<Result>,
): Promise<Result> {
  const { target, state } = setup;
  const notice = (message: string): void => job.emit({ kind: 'notice', message });
  const onRetry = ({ message }: Error): void => notice(`${message} Trying again.`);
  const write: StoreWrite = {
    ...setup,
    client: new StoreClient(target, { signal: job.signal, onRetry }),
    notice,
    progress: (phase, fraction) => job.emit({ kind: 'phase', phase, fraction }),
  };
  // The owner stands for the graphs that its last job wrote, which only the store knows.
  return lockGraphs(job, target.url, [...graphsOf(state), state.owner], async () => {
    // A dead job's open transaction would hold the store's one write lock until it timed out.
    for (const [, { state: dead }] of await abandonedWrites(job, write)) {
      await rollBack(closingLedger(target, dead)).catch(() => {});
    }
    return use(write);
  });
}

/** Confirms a write that has been swapped, cleans up after it, and ends the abandoned jobs that it supersedes. */
export async function finishWrite(job: Job, write: StoreWrite): Promise<void> {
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

/** The error, with a sentence on the state of the target. */
export function withOutcome(cause: unknown, outcome: string): QuadrilleError {
  const { code, message, kind, place, hint } = toQuadrilleError(cause);
  const told = message.endsWith(outcome) ? message : `${message.replace(/\.?$/, '.')} ${outcome}`;
  return new QuadrilleError(code, told, { kind, place, hint, cause });
}

async function abandonedWrites(job: Job, { client }: StoreWrite): Promise<[string, StorePoint][]> {
  return (await abandonedJobs(job.home)).flatMap(({ name, resumePoint }) => {
    const point = resumePoint as StorePoint | undefined;
    const isSameStore = redactSecrets(point?.target?.url ?? '') === redactSecrets(client.target.url);
    return point?.state && isSameStore ? [[name, point] as [string, StorePoint]] : [];
  });
}
