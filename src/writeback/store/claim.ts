import { setTimeout as sleep } from 'node:timers/promises';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import {
  eachGraph,
  guardOf,
  inBooks,
  liveTriple,
  ownPrefix,
  q,
  selectAbout,
  subjectOf,
  writeIri,
} from './bookkeeping.js';
import { inChunks } from './in-chunks.js';
import { lockedByStreamError } from './send-stream.js';
import { select, update } from './sparql.js';
import type { StoreClient } from './store-client.js';
import { StoreError } from './store-error.js';
import { type Ledger, save } from './store-write.js';
import { rollBack } from './transaction.js';

/** Slower than any store that was measured, since it bounds the wait for a commit whose sender is gone. */
const commitTriplesPerMs = 20;
const leastCommitMs = 1000;
/**
 * An announcement that takes this long is waiting for our own commit. Under Stardog's SERIALIZABLE isolation an open
 * transaction locks out every other write, and so does an open upload to an Oxigraph in memory.
 */
const ownLockMs = 3000;

export interface Standing {
  readonly live: boolean;
  readonly done: boolean;
  /** How much longer the store may be at work on its commit. */
  readonly busyMs: number;
}

export async function standingOf(client: StoreClient, id: string): Promise<Standing> {
  const known = [q.live, q.done, q.busy].map((name, at) => `{ ${inBooks(`${writeIri(id)} ${name} ?v${at}`)} }`);
  const rows = await select(client, `SELECT * WHERE { ${known.join(' UNION ')} }`);
  const done = rows.some((row) => row.v1);
  const spans = rows.map(({ v2 = '0 0' }) => {
    const [from = 0, until = 0] = v2.split(' ').map(Number);
    return until - Math.max(from, Date.now());
  });
  return { live: !done && rows.some((row) => row.v0), done, busyMs: done ? 0 : Math.max(0, ...spans) };
}

/** Waits until a commit that the write may have sent has ended, one way or the other. */
export async function settle({ client, state, notice }: Ledger, id = state.id): Promise<Standing> {
  if (client.profile.serialWrites) await update(client, [`INSERT { ${guardOf(id)} } WHERE { ${guardOf(id)} }`]);
  let standing = await standingOf(client, id);
  if (standing.busyMs > 10_000) {
    notice(`Waiting up to ${Math.ceil(standing.busyMs / 1000)} s for a commit that the store may still be working on.`);
  }
  // The time left at first bounds the wait, whatever the other machine's clock says.
  const deadline = Date.now() + standing.busyMs;
  for (let pause = 50; standing.busyMs > 0 && Date.now() < deadline; pause = Math.min(2 * pause, 2000)) {
    await sleep(Math.min(pause, standing.busyMs), undefined, { signal: client.options.signal });
    standing = await standingOf(client, id);
  }
  return standing;
}

/** The other writes that have claimed any of this one's graphs. With `q.live` or `q.busy`, those that have it. */
export async function rivals({ client, state }: Ledger, having: string = q.claims): Promise<string[]> {
  const more = having === q.claims ? '' : ` ; ${having} ?value`;
  const rows = await selectAbout(client, state.claimed ?? [], `?write ${q.claims} ?g${more}`);
  const ids = rows.map(({ write = '' }) => write.slice(`${ownPrefix}write:`.length));
  return [...new Set(ids)].filter((id) => id !== state.id && /^[\w-]+$/.test(id));
}

/**
 * Takes the graphs over from any earlier write, dead or alive, which can then start no commit, and waits for one that
 * it has started.
 */
export async function claim(ledger: Ledger): Promise<void> {
  const { client, state } = ledger;
  const own = writeIri(state.id);
  for (const chunk of inChunks(state.claimed ?? [])) {
    const live = `?write ${q.live} ?value`;
    await update(client, [
      `DELETE { ${inBooks(live)} } WHERE { ${eachGraph(chunk)} ${inBooks(`?write ${q.claims} ?g`, live)} FILTER (?write != ${own}) }`,
      `INSERT DATA { ${inBooks(liveTriple(state.id), `${own} ${q.claims} ${chunk.map(subjectOf).join(', ')}`)} }`,
    ]);
  }
  for (const rival of await rivals(ledger, q.busy)) await settle(ledger, rival);
}

/** Fails unless the write alone has its graphs. */
async function assertClaim(ledger: Ledger): Promise<void> {
  const { live } = await standingOf(ledger.client, ledger.state.id);
  if (!live || (await rivals(ledger, q.live)).length > 0) throw supersededError();
}

/**
 * The last step before a commit of so many triples. A later write that claims the graphs before it stops this one,
 * and one that claims them after it waits. `uploading` says that the commit's own request is open.
 */
export async function announceCommit(ledger: Ledger, triples: number, uploading = false): Promise<void> {
  const { client, state } = ledger;
  if (!client.profile.serialWrites) {
    const span = `${Date.now()} ${Date.now() + leastCommitMs + Math.round(triples / commitTriplesPerMs)}`;
    const busy = (value: string): string => inBooks(`${writeIri(state.id)} ${q.busy} ${value}`);
    const announced = update(client, [
      `INSERT { ${busy(`"${span}"`)} } WHERE { ${guardOf(state.id)} }`,
      `DELETE { ${busy('?old')} } WHERE { ${busy('?old')} FILTER (STR(?old) < "${span}") }`,
    ]);
    const mayBeLocked = uploading || ledger.state.transaction !== undefined;
    const locked = await (mayBeLocked ? Promise.race([announced, sleep(ownLockMs, true, { ref: false })]) : announced);
    // A transaction's lock holds back any later claim too. Of an upload that is not known, so it is given up.
    if (locked && uploading) throw lockedByStreamError();
  }
  await assertClaim(ledger);
  await save(ledger, { touched: true });
}

/** Tries `commit` until the store shows the write as done, and never while an earlier try may still be at work. */
export function commitOnce(ledger: Ledger, commit: () => Promise<void>): Promise<void> {
  const { client, state } = ledger;
  let answered = false;
  return client.retrying(async () => {
    await rollBack(ledger);
    if (answered) await update(client, [`DELETE WHERE { ${inBooks(`${writeIri(state.id)} ${q.busy} ?span`)} }`]);
    if (ledger.state.touched && (await settle(ledger)).done) return;
    await commit().catch((error) => {
      // The other statuses are a gateway's, which says nothing of what the store is doing.
      answered = error instanceof StoreError && [409, 429, 500, 503].includes(error.status);
      throw error;
    });
  });
}

export const supersededError = (): QuadrilleError =>
  new QuadrilleError('superseded', 'A later job has taken over a graph that this job writes.', {
    hint: 'Let one job write a graph at a time. If this data should win, run this job anew.',
  });
