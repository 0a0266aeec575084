import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { SparqlStore } from '../sparql-store.js';
import { excerpt } from './store-error.js';

/** What QLever, Fuseki and Neptune append to a result that they have begun under a 200 and cannot finish. */
const breakNotices: readonly RegExp[] = [
  /^ ?!!!!>># An error has occurred.*?The error message was:(.*)/ms,
  /^## +(Query cancelled due to timeout)/m,
  /"detailedMessage"\s*:\s*"([^{}]*)\}\s*$/,
];
const tailBytes = 8192;

/** It has no cause, which might hold the request or its login. */
export const brokenOffError = (target: SparqlStore, said: string): QuadrilleError =>
  new QuadrilleError('short-download', `The store's result broke off (${excerpt(target, said)}).`, {
    hint: "See the store's log. It may have stopped the query at its time limit.",
  });

/** A result's bytes, and then an error if it ends in a store's notice of failure. */
export async function* wholeResult(
  target: SparqlStore,
  body: AsyncIterable<Buffer>,
  signal?: AbortSignal,
): AsyncGenerator<Buffer> {
  let tail: Buffer = Buffer.alloc(0);
  try {
    for await (const chunk of body) {
      tail = Buffer.concat([tail, chunk.subarray(-tailBytes)]).subarray(-tailBytes);
      yield chunk;
    }
  } catch (error) {
    signal?.throwIfAborted();
    throw brokenOffError(target, (error as Error).message);
  }
  const notice = breakNotices.map((pattern) => pattern.exec(String(tail))).find(Boolean);
  if (notice) throw brokenOffError(target, notice[1] as string);
}
