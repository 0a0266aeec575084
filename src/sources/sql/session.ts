import { Socket } from 'node:net';
import type { Connection } from './connection.js';
import { connectError } from './database-error.js';
import type { Address, VendorName } from './database-url.js';
import type { Client, Vendor } from './vendor.js';

/** A connection in a read-only transaction. Once it is lost or its signal aborts, every call fails. */
export interface Session extends Client {
  readonly vendor: Vendor;
  readonly connection: Connection;
  /** The server that answered, which is the only one that knows this session's snapshot. */
  readonly address: Address;
  /** Such as `PostgreSQL 17.2`. */
  readonly version: string;
  /** The schema of a table that is named without one. */
  readonly schema: string | undefined;
  readonly encrypted: boolean;
  isOpen(): boolean;
}

export interface SessionOptions {
  readonly signal?: AbortSignal;
  readonly snapshot?: string;
}

const vendors: Readonly<Record<VendorName, () => Promise<Vendor>>> = {
  postgresql: async () => (await import('./postgres/postgres.js')).postgres,
  mysql: async () => (await import('./mysql/mysql.js')).mysql,
};

const keepAliveMs = 30_000;
const cancelTimeoutMs = 1_000;

export async function openSession(connection: Connection, { signal, snapshot }: SessionOptions = {}): Promise<Session> {
  const vendor = await vendors[connection.vendor]();
  let line: Line | undefined;
  try {
    line = await dialAny(vendor, connection, signal);
    for (const statement of vendor.begin(connection, snapshot)) await line.query(statement);
    const [{ version, schema, cancel } = {}] = await line.query(vendor.identify);
    const { address, encrypted } = line;
    // A server that is still computing does not notice that its client has gone.
    line.onInterrupt = async () => {
      const quick = { ...connection, connectTimeoutMs: cancelTimeoutMs };
      const other = await dial(vendor, quick, address, encrypted, AbortSignal.timeout(cancelTimeoutMs));
      await other.query(cancel as string).finally(other.end);
    };
    return { ...line, vendor, connection, version: version as string, schema: schema ?? undefined };
  } catch (error) {
    line?.end();
    signal?.throwIfAborted();
    throw connectError(vendor, connection, error as Error);
  }
}

interface Line extends Client, Pick<Session, 'address' | 'encrypted' | 'isOpen'> {
  onInterrupt?: () => Promise<void>;
}

async function dialAny(vendor: Vendor, connection: Connection, signal?: AbortSignal): Promise<Line> {
  const { mode } = connection.tls;
  let failure: unknown;
  for (const address of connection.addresses) {
    try {
      return await dial(vendor, connection, address, mode !== 'disable', signal).catch((error) => {
        if (mode !== 'prefer' || vendor.failure(error) !== 'no-tls') throw error;
        return dial(vendor, connection, address, false, signal);
      });
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

async function dial(
  vendor: Vendor,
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
  const path = vendor.socketPath(connection, address);
  const target = path === undefined ? address : { path };
  try {
    const client = await guard(() => vendor.connect(connection, { socket, target, address, encrypted, onError: fail }));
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
