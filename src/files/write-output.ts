import { writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { QuadrilleError } from '../errors/quadrille-error.js';

export type OutputName = 'stdout' | 'stderr';

interface OutputOptions {
  /** Default: `stdout`. */
  readonly to?: OutputName;
  readonly signal?: AbortSignal;
}

const names = { stdout: 'Standard output', stderr: 'Standard error' } as const;

/** Writes every byte or fails. A reader such as `head` may leave early, which is no failure. */
export async function writeOutput(
  chunks: Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>,
  { to = 'stdout', signal }: OutputOptions = {},
): Promise<void> {
  let failure: NodeJS.ErrnoException | undefined;
  const sink = new Writable({
    write: (chunk: Buffer, _, done) =>
      writeWhole(process[to], chunk).then(
        () => done(),
        (error) => {
          failure = error;
          done(error);
        },
      ),
  });
  try {
    await pipeline(chunks, sink, { signal });
  } catch (error) {
    if (!failure) throw error;
    if (failure.code === 'EPIPE') return;
    throw new QuadrilleError('output-failed', `${names[to]} could not be written whole (${failure.message}).`, {
      hint: 'Do not use what it holds. Free some space there, or send it elsewhere.',
      cause: failure,
    });
  }
}

const ignore = (): void => {};

async function writeWhole(stream: NodeJS.WritableStream & { readonly fd?: number }, chunk: Buffer): Promise<void> {
  // Node's own stream for a file takes a short write for a whole one.
  if (!(stream instanceof Socket) && stream.fd !== undefined) return writeFileSync(stream.fd, chunk);
  // A failure is also an event, which would end the process.
  stream.once('error', ignore);
  await new Promise<void>((resolve, reject) => stream.write(chunk, (error) => (error ? reject(error) : resolve())));
  stream.off('error', ignore);
}
