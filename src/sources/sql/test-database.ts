import type { Properties } from '../../catalog/properties.js';
import { parseConnection } from './parse-connection.js';
import { openSession } from './session.js';

/** Logs in and starts a transaction as a job would. Gives one line, such as `PostgreSQL 17.2 at URL, with TLS`. */
export async function testDatabase(
  properties: Properties,
  { signal }: { readonly signal?: AbortSignal } = {},
): Promise<string> {
  const { version, connection, encrypted, end } = await openSession(parseConnection(properties), { signal });
  end();
  return `${version} at ${connection.label}, ${encrypted ? 'with' : 'without'} TLS`;
}
