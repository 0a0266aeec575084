import { describe, vi } from 'vitest';
import { type DatabaseServer, password, type TestDatabase } from '../services/database.js';
import { mariadb, mysql } from '../services/mariadb.js';
import { postgres } from '../services/postgres.js';
import { available } from '../services/service.js';
import { useServer } from './load.js';

const services = [postgres, mariadb, mysql];
const present = await Promise.all(services.map(available));

/** Declares the same tests for each database, on a server of its own. */
export function onEachServer(declare: (server: DatabaseServer, name: 'postgres' | 'mariadb' | 'mysql') => void) {
  services.forEach((service, at) => {
    describe.runIf(present[at])(service.name, () => declare(useServer(service), service.name as never));
  });
}

/** A FROM item with the numbers from 1 in a column `n`, in SQL that all of them read. */
export function numbers(count: number) {
  const digits = `(${Array.from({ length: 10 }, (_, digit) => `SELECT ${digit} AS d`).join(' UNION ALL ')})`;
  const places = Array.from(String(count - 1), (_, place) => place);
  const sum = places.map((place) => `${10 ** place} * p${place}.d`).join(' + ');
  const all = `SELECT 1 + ${sum} AS n FROM ${places.map((place) => `${digits} p${place}`).join(', ')}`;
  return `(SELECT n FROM (${all}) every WHERE n <= ${count}) numbers`;
}

/** Settles when some statement waits for a table's lock. */
export async function untilBlocked(database: TestDatabase, isPostgres: boolean) {
  const waiting = isPostgres
    ? 'SELECT 1 FROM pg_locks WHERE NOT granted'
    : "SELECT 1 FROM information_schema.processlist WHERE state LIKE 'Waiting for table metadata%'";
  await vi.waitUntil(async () => (await database.run(waiting)).length > 0, 60_000);
}

/** For PostgreSQL. The role `reader` sees one of the two rows of `guarded`. */
export const guardedTables = `CREATE ROLE reader LOGIN PASSWORD '${password}';
  CREATE TABLE open AS SELECT generate_series(1, 2) AS n; CREATE TABLE guarded AS TABLE open;
  ALTER TABLE guarded ENABLE ROW LEVEL SECURITY; CREATE POLICY first ON guarded USING (n = 1);
  CREATE VIEW as_owner AS TABLE guarded; CREATE VIEW as_reader AS TABLE guarded; ALTER VIEW as_reader OWNER TO reader;
  CREATE FUNCTION guarded_rows() RETURNS SETOF guarded STABLE LANGUAGE sql AS 'TABLE guarded';
  GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader`;

/** PostGIS is a package of its own. Under CI, a missing one is a failure. */
export async function lacksPostgis(server: DatabaseServer) {
  const found = await (await server.createDatabase()).run(
    "SELECT 1 FROM pg_available_extensions WHERE name = 'postgis'",
  );
  return found.length === 0 && process.env.CI !== 'true';
}
