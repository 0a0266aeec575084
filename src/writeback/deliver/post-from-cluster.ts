import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Frame, sqlFrame } from '../../compute/cluster-engine.js';
import type { SparkEngine } from '../../compute/spark/spark-engine.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { Sql } from '../../relation/dialect.js';
import { hasBlankNode, tripleLine } from '../../relation/quads/quads.js';
import { networkError, refusalError } from '../store/store-error.js';
import type { StagingPost } from '../store/store-write.js';
import type { StoreTarget } from '../target.js';

const usualRetries = 5;
const usualTimeoutSeconds = 900;
/** Spark gives a cancelled Python task two seconds before it kills it. */
const lastPostsMs = 4000;
const refusalMark = /quadrille-refusal:(\d+):([\w+/=]*)/;

export interface Posting {
  readonly engine: SparkEngine;
  /** Selects the quads of a snapshot on the staging storage. */
  readonly quads: Sql;
  readonly target: StoreTarget;
  readonly posts: readonly StagingPost[];
}

/** Has an executor post one triple, once. Gives what went wrong, if anything did. */
export function tryPosting(posting: Posting): Promise<QuadrilleError | undefined> {
  const tried = async (): Promise<QuadrilleError | undefined> => {
    const [row] = await posting.engine.collect(await postFrame(posting, ' LIMIT 1', 0));
    return row?.failure ? refusal(posting.target, row.failure) : undefined;
  };
  return tried().catch((error) => {
    if (error instanceof QuadrilleError && error.code === 'no-python') return error;
    throw error;
  });
}

/** Has the executors post the quads with no blank node. A task that is retried posts its own again. */
export async function postFromCluster(posting: Posting): Promise<void> {
  const { engine, target } = posting;
  const input = await postFrame(posting, '', target.retries ?? usualRetries);
  try {
    await engine.collect({
      kind: 'select',
      input,
      columns: ['CASE WHEN failure IS NOT NULL THEN raise_error(failure) END AS failure'],
    });
  } catch (error) {
    // A post that landed after the staging graph was dropped would bring it back.
    await sleep(lastPostsMs);
    const { message } = ((error as Error).cause ?? error) as Error;
    throw refusal(target, message) ?? error;
  }
}

async function postFrame({ engine, quads, target, posts }: Posting, limit: Sql, retries: number): Promise<Frame> {
  const ground = sqlFrame(`SELECT * FROM (${quads}) AS quads WHERE NOT ${hasBlankNode}${limit}`);
  const logins = [...new Set(posts.map(({ headers }) => JSON.stringify(headers)))];
  const targets = posts.map(({ headers, ...post }) => ({ ...post, login: logins.indexOf(JSON.stringify(headers)) }));
  const authorities = target.caFile && (await readFile(target.caFile, 'utf8'));
  const timeoutSeconds = target.timeoutSeconds ?? usualTimeoutSeconds;
  return {
    kind: 'python',
    function: 'post',
    input: {
      kind: 'select',
      input: ground,
      columns: ['g', `${tripleLine} || '\\n' AS line`],
      tasks: engine.postingTasks,
    },
    columns: ['g', 'line'],
    schema: 'failure STRING',
    options: { settings: JSON.stringify({ targets, retries, timeoutSeconds, authorities }) },
    secrets: { logins: `[${logins.join(',')}]` },
  };
}

function refusal(target: StoreTarget, message: string): QuadrilleError | undefined {
  const [, status, encoded = ''] = refusalMark.exec(message) ?? [];
  if (status === undefined) return undefined;
  const text = Buffer.from(encoded, 'base64').toString();
  return status === '0'
    ? networkError(target, new Error(`from an executor: ${text}`))
    : refusalError(target, { status: Number(status), text });
}
