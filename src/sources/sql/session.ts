import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { Address, Connection } from './connection.js';
import { connectError } from './database-error.js';
import { dial, type Line } from './dial.js';
import { refuseOldVersion } from './refuse-old-version.js';
import type { Driver } from './vendor.js';
import { vendorNamed } from './vendors.js';

/** A connection in a read-only transaction. */
export interface Session extends Line {
  readonly driver: Driver;
  readonly connection: Connection;
  /** Such as `PostgreSQL 17.2`. */
  readonly version: string;
  /** The schema of a table that is named without one. */
  readonly schema: string | undefined;
  readonly role: string | undefined;
}

export interface SessionOptions {
  readonly signal?: AbortSignal;
  /** For a connection that works beside the job's first. */
  readonly helping?: { readonly snapshot: string | undefined };
}

const cancelTimeoutMs = 1_000;

/** Takes the first address that answers and has the wanted role. */
export async function openSession(connection: Connection, options: SessionOptions = {}): Promise<Session> {
  const driver = await vendorNamed(connection.vendor).driver();
  let failure: unknown;
  for (const role of connection.roles) {
    for (const address of connection.addresses) {
      try {
        const session = await openAt(driver, connection, address, options);
        if (role === undefined || role === session.role) return session;
        session.end();
        failure ??= new QuadrilleError('database-unreachable', `No host of ${connection.label} is a ${role}.`, {
          hint: 'Check the hosts and targetServerType in jdbc.url.',
        });
      } catch (error) {
        options.signal?.throwIfAborted();
        failure = error;
      }
    }
  }
  throw connectError(driver, connection, failure as Error);
}

async function openAt(
  driver: Driver,
  connection: Connection,
  address: Address,
  { signal, helping }: SessionOptions,
): Promise<Session> {
  const { mode } = connection.tls;
  const line = await dial(driver, connection, address, mode !== 'disable', signal).catch((error) => {
    if (mode !== 'prefer' || driver.failure(error) !== 'no-tls') throw error;
    return dial(driver, connection, address, false, signal);
  });
  try {
    for (const statement of [...driver.begin(connection, helping?.snapshot), ...(helping ? [driver.giveWay] : [])])
      await line.query(statement);
    const [{ version, schema, server, role, cancel } = {}] = await line.query(driver.identify);
    refuseOldVersion(version as string, connection.label);
    // A server that is still computing does not notice that its client has gone.
    line.onInterrupt = async () => {
      const quick = { ...connection, connectTimeoutMs: cancelTimeoutMs };
      const other = await dial(driver, quick, address, line.encrypted, AbortSignal.timeout(cancelTimeoutMs));
      try {
        // Behind a load balancer, the same id on another server is somebody else's query.
        if ((await other.query(driver.identify))[0]?.server === server) await other.query(cancel as string);
      } finally {
        other.end();
      }
    };
    return {
      ...line,
      driver,
      connection,
      version: version as string,
      schema: schema ?? undefined,
      role: role ?? undefined,
    };
  } catch (error) {
    line.end();
    throw error;
  }
}
