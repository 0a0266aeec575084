import { QuadrilleError } from '../../errors/quadrille-error.js';
import { excerpt } from './store-error.js';

/** What QLever, Fuseki and Neptune append to a result that they have begun under a 200 and cannot finish. */
const breakNotices: readonly RegExp[] = [
  /^ ?!!!!>># An error has occurred.*?The error message was:(.*)/ms,
  /^## +(Query cancelled due to timeout)/m,
  /"detailedMessage"\s*:\s*"([^{}]*)\}\s*$/,
];
const tailBytes = 8192;

export const brokenOffError = (said: string, cause?: unknown): QuadrilleError =>
  new QuadrilleError('short-download', `The store's result broke off (${excerpt(said)}).`, {
    hint: "See the store's log. It may have stopped the query at its time limit.",
    cause,
  });

/** A result's bytes, and then an error if it ends in a store's notice of failure. */
export async function* wholeResult(body: AsyncIterable<Buffer>, signal?: AbortSignal): AsyncGenerator<Buffer> {
  let tail: Buffer = Buffer.alloc(0);
  try {
    for await (const chunk of body) {
      tail = Buffer.concat([tail, chunk.subarray(-tailBytes)]).subarray(-tailBytes);
      yield chunk;
    }
  } catch (error) {
    signal?.throwIfAborted();
    // Not kept as the cause, which may hold the request and its login.
    throw brokenOffError((error as Error).message);
  }
  const notice = breakNotices.map((pattern) => pattern.exec(String(tail))).find(Boolean);
  if (notice) throw brokenOffError(notice[1] as string);
}
