import type { Properties } from '../../catalog/properties.js';
import type { Frame, Settings } from '../../compute/frame.js';
import type { Sql } from '../../relation/scalar.js';
import { vendors } from '../sql/vendors.js';
import { driverLogin } from './driver-login.js';

/** Spark finds a driver by its URL only on the class path that the JVM started with, so the class is named. */
const drivers: Settings = {
  ...Object.fromEntries(
    vendors.flatMap(({ jdbcDrivers }) => jdbcDrivers.map(({ scheme, className }) => [scheme, className])),
  ),
  // Of databases that only a cluster reads.
  sqlserver: 'com.microsoft.sqlserver.jdbc.SQLServerDriver',
  oracle: 'oracle.jdbc.OracleDriver',
  db2: 'com.ibm.db2.jcc.DB2Driver',
  h2: 'org.h2.Driver',
  sqlite: 'org.sqlite.JDBC',
};

const usualFetchSize = '10000';

/** Rows of a JDBC database. `table` is a table's name, or a query in brackets with an alias. */
export type JdbcSource = (table: Sql, options?: Settings, predicates?: readonly Sql[]) => Frame;

/** `common` is for Spark, and `usual` for the driver where the user says nothing else. */
export function jdbcSource(properties: Properties, common: Settings = {}, usual: Settings = {}): JdbcSource {
  const { scheme, secrets } = driverLogin(properties, usual);
  const driver = properties['jdbc.driver'] ?? drivers[scheme];
  const fetchsize = properties['jdbc.statement.fetch.size'] ?? usualFetchSize;
  return (dbtable, own, predicates) => ({
    kind: 'read',
    format: 'jdbc',
    options: { ...(driver && { driver }), fetchsize, ...common, ...own, dbtable },
    secrets,
    predicates,
  });
}
