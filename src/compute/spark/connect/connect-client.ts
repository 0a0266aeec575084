import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { Client, credentials, Metadata, type ServiceError, status } from '@grpc/grpc-js';
import { QuadrilleError } from '../../../errors/quadrille-error.js';
import { codec, type Executed, type Method, type Responses } from './messages.js';
import type { Remote } from './parse-remote.js';

const chunkBytes = 1 << 20;
const interruptOperation = 3;
const callTimeoutMs = 600_000;
const farewellTimeoutMs = 10_000;
/** The server gives up an operation five minutes after its client left. These waits add up to about two. */
const reattachWaitsMs = [50, 250, 1000, 2000, 4000, 8000, 15_000, 30_000, 60_000];

/** Spark Connect's calls, for one session. */
export class ConnectClient {
  private readonly grpc: Client;
  private readonly metadata = new Metadata();
  private readonly session = randomUUID();
  /** Sent back with each request, so that a restarted server refuses it and does not begin an empty session. */
  private serverSession: string | undefined;

  constructor(
    private readonly remote: Remote,
    authority?: Buffer,
  ) {
    this.grpc = new Client(
      remote.address,
      remote.tls ? credentials.createSsl(authority) : credentials.createInsecure(),
      {
        'grpc.max_receive_message_length': -1,
        'grpc.keepalive_time_ms': 300_000,
        'grpc.max_reconnect_backoff_ms': 5000,
        'grpc.enable_http_proxy': remote.loopback ? 0 : 1,
      },
    );
    for (const [name, value] of Object.entries(remote.headers)) this.metadata.set(name, value);
  }

  async call<Name extends Method>(method: Name, request: object, signal?: AbortSignal): Promise<Responses[Name]> {
    const deadline = Date.now() + (signal ? callTimeoutMs : farewellTimeoutMs);
    const response = await this.answer<Responses[Name]>(signal, (done) =>
      this.grpc.makeUnaryRequest(...codec(method), this.envelop(request), this.metadata, { deadline }, done),
    );
    this.serverSession ??= (response as { serverSession?: string }).serverSession || undefined;
    return response;
  }

  /** Gives each response once, however often the stream ends early or the connection breaks. */
  async *execute(plan: object, tag: string, signal: AbortSignal): AsyncIterable<Executed> {
    const operation = randomUUID();
    const start = { plan, operation, tags: [tag], options: [{ reattach: { reattachable: true } }] };
    let started = false;
    let last: string | undefined;
    let failures = 0;
    try {
      for (;;) {
        const responses = started
          ? this.stream('ReattachExecute', { operation, last }, signal)
          : this.stream('ExecutePlan', start, signal);
        started = true;
        try {
          for await (const response of responses) {
            failures = 0;
            last = response.id || last;
            if (response.complete) return;
            yield response;
          }
        } catch (cause) {
          signal.throwIfAborted();
          const { code, details } = cause as ServiceError;
          const neverArrived = last === undefined && details?.includes('OPERATION_NOT_FOUND');
          const broken = code === status.UNAVAILABLE || /INVALID_CURSOR.DISCONNECTED|RST_STREAM/.test(details);
          const wait = reattachWaitsMs[failures++];
          if (!(neverArrived || broken) || wait === undefined) throw this.failure(cause as ServiceError);
          started = !neverArrived;
          await sleep(wait, undefined, { signal });
        }
      }
    } finally {
      if (signal.aborted) await this.call('Interrupt', { type: interruptOperation, operation }).catch(() => {});
      this.call('ReleaseExecute', { operation, all: {} }).catch(() => {});
    }
  }

  async addArtifact(name: string, content: Buffer, signal: AbortSignal): Promise<void> {
    const chunks = Array.from({ length: Math.ceil(content.length / chunkBytes) }, (_, index) => {
      const data = content.subarray(index * chunkBytes, (index + 1) * chunkBytes);
      return { data, crc: crc32(data) };
    });
    const [chunk, ...others] = chunks;
    const first =
      others.length === 0
        ? { batch: { artifacts: [{ name, chunk }] } }
        : { begin: { name, bytes: content.length, chunks: chunks.length, chunk } };
    const { artifacts } = await this.answer<Responses['AddArtifacts']>(signal, (done) => {
      const call = this.grpc.makeClientStreamRequest(...codec('AddArtifacts'), this.metadata, done);
      for (const request of [first, ...others.map((next) => ({ chunk: next }))]) call.write(this.envelop(request));
      return call.end();
    });
    if (!artifacts[0]?.intact) {
      throw new QuadrilleError('compute-failed', `${name} was damaged on its way to Spark.`, { kind: 'transient' });
    }
  }

  async close(): Promise<void> {
    // Spark 3.5 has no such call, and ends idle sessions by itself.
    await this.call('ReleaseSession', {}).catch(() => {});
    this.grpc.close();
  }

  private async *stream(method: 'ExecutePlan' | 'ReattachExecute', request: object, signal: AbortSignal) {
    signal.throwIfAborted();
    const call = this.grpc.makeServerStreamRequest(...codec(method), this.envelop(request), this.metadata);
    const cancel = (): void => call.cancel();
    signal.addEventListener('abort', cancel);
    try {
      // The stream is left to end by itself, since cancelling it at the last response makes the server log an error.
      yield* call.on('error', () => {}).iterator({ destroyOnReturn: false }) as AsyncIterable<Executed>;
    } finally {
      signal.removeEventListener('abort', cancel);
      call.resume();
    }
  }

  private answer<Response>(
    signal: AbortSignal | undefined,
    start: (done: (error: ServiceError | null, response?: Response) => void) => { cancel(): void },
  ): Promise<Response> {
    signal?.throwIfAborted();
    return new Promise((resolve, reject) => {
      const cancel = (): void => call.cancel();
      const call = start((error, response) => {
        signal?.removeEventListener('abort', cancel);
        if (error) reject(signal?.aborted ? signal.reason : this.failure(error));
        else resolve(response as Response);
      });
      signal?.addEventListener('abort', cancel);
    });
  }

  private envelop(request: object): object {
    const { session, serverSession } = this;
    return {
      session,
      serverSession,
      user: { userId: this.remote.user ?? 'quadrille' },
      client: 'quadrille',
      ...request,
    };
  }

  private failure(cause: ServiceError): Error {
    const at = `Spark Connect at ${this.remote.address}`;
    if (cause.code === status.UNAUTHENTICATED || cause.code === status.PERMISSION_DENIED) {
      return new QuadrilleError('compute-login', `${at} refused the login: ${cause.details}`, {
        hint: 'Check the token in spark.remote.',
      });
    }
    if (cause.code === status.UNAVAILABLE || cause.code === status.DEADLINE_EXCEEDED) {
      return new QuadrilleError('compute-unreachable', `${at} cannot be reached: ${cause.details}`, {
        kind: 'transient',
        hint: 'Check spark.remote, that the server is running, and whether it needs use_ssl=true.',
      });
    }
    return new Error(cause.details ?? cause.message);
  }
}
