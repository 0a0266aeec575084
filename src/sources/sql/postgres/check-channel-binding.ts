import type { Engine } from '../../../compute/engine.js';
import type { Connection } from '../connection.js';
import { badParameter } from '../parameters/sort-parameters.js';

/** Older ones pass over `channelBinding`, or still send a password where the server asks (CVE-2025-49146). */
const oldestSafe = '42.7.7';

/** Asks the cluster for its driver's version, before any login. */
export async function checkChannelBinding(engine: Pick<Engine, 'query'>, { login }: Connection): Promise<void> {
  if (!login.channelBinding) return;
  const [row] = await engine
    .query("SELECT java_method('org.postgresql.Driver', 'getVersion') AS version")
    .catch(() => []);
  const version = /\d+\.\d+\.\d+/.exec(row?.version ?? '')?.[0];
  if (version && version.localeCompare(oldestSafe, 'en', { numeric: true }) >= 0) return;
  const found = version ? `has ${version}` : 'does not say which it has';
  throw badParameter(
    `The setting ${login.channelBinding.label} needs PostgreSQL's JDBC driver ${oldestSafe} or later, and the cluster ${found}.`,
    'Install a later driver on the cluster, or check the server with sslmode=verify-full in its place.',
  );
}
