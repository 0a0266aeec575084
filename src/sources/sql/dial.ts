import { Socket } from 'node:net';
import type { Address, Connection } from './connection.js';
import type { Client, Driver } from './vendor.js';

export interface Line extends Client {
  /** The server that answered, which is the only one that knows this connection's snapshot. */
  readonly address: Address;
  readonly encrypted: boolean;
  isOpen(): boolean;
  /** Runs when the signal aborts during a call. */
  onInterrupt?: () => Promise<void>;
}

const keepAliveMs = 30_000;

/** Logs in. Once the connection is lost or `signal` aborts, every call fails. */
export async function dial(
  driver: Driver,
  connection: Connection,
  address: Address,
  encrypted: boolean,
  signal?: AbortSignal,
): Promise<Line> {
  signal?.throwIfAborted();
  const socket = new Socket().setNoDelay().setKeepAlive(true, keepAliveMs);
  let line: Line | undefined;
  let failed: { readonly error: unknown } | undefined;
  let failCall: ((error: unknown) => void) | undefined;
  const fail = (error: unknown): void => {
    failed ??= { error };
    signal?.removeEventListener('abort', interrupt);
    failCall?.(failed.error);
    socket.destroy();
  };
  const interrupt = (): void => {
    if (failCall) line?.onInterrupt?.().catch(() => {});
    fail(signal?.reason);
  };
  const guard = <Result>(call: () => Promise<Result>): Promise<Result> =>
    new Promise<Result>((resolve, reject) => {
      if (failed) throw failed.error;
      failCall = reject;
      call().then(resolve, reject);
    }).finally(() => {
      failCall = undefined;
    });
  signal?.addEventListener('abort', interrupt);
  socket.on('error', fail).on('close', () => setImmediate(fail, closedByServer()));
  const seconds = connection.connectTimeoutMs / 1000;
  const timer = setTimeout(() => fail(new Error(`no answer in ${seconds} s`)), connection.connectTimeoutMs);
  const path = driver.socketPath(connection, address);
  const target = path === undefined ? address : { path };
  try {
    const client = await guard(() => driver.connect(connection, { socket, target, address, encrypted, onError: fail }));
    line = {
      address,
      encrypted,
      query: (statement) => guard(() => client.query(statement)),
      describe: (select) => guard(() => client.describe(select)),
      copy: (select, write) =>
        guard(() =>
          client.copy(select, (bytes) => {
            // This runs inside the socket's event, where a throw would end the process.
            try {
              if (!failed) write(bytes);
            } catch (error) {
              fail(error);
            }
          }),
        ),
      end() {
        if (!failed) client.end();
        failed ??= { error: closedByServer() };
        setImmediate(fail);
      },
      isOpen: () => !failed,
    };
    return line;
  } catch (error) {
    fail(error);
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

const closedByServer = (): Error => Object.assign(new Error('the connection was closed'), { code: 'ECONNRESET' });
