import type { Properties } from '../../catalog/properties.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { withoutPasswords } from '../../errors/redact-secrets.js';
import { type DatabaseUrl, listItems } from './connection.js';
import { parseDatabaseUrl } from './database-url.js';
import { isSecurityName } from './refuse-stray-settings.js';
import { vendorNamed, vendors } from './vendors.js';

/** They take the place of a host. */
const routes = ['cloudSqlInstance', 'alloydbInstanceName', 'unixSocketPath', 'pipe'];

const loginOrClient = /^(?:user(?:name)?|uid|password|pwd|applicationname|\w*timeout)$/i;

/** Where the rows are: the vendor, the servers, the database and the schema, however the URL spells them. */
export function databaseIdentity(properties: Properties): unknown[] {
  const { 'jdbc.url': written = '', 'sql.default.schema': schema } = properties;
  const url = written ? knownUrl(properties) : undefined;
  if (!url) return [withoutLogin(written), schema];
  const { vendor, addresses, database, parameters, sorted } = url;
  // A hosted service may pick the server by the option `endpoint`.
  const option = (name: string): string | undefined =>
    new RegExp(`(?:^|\\s|-c|--)${name}=((?:\\\\.|\\S)+)`).exec(parameters.get('options') ?? '')?.[1];
  const schemas = listItems(schema ?? parameters.get('currentschema') ?? option('search_path')).join();
  return [
    vendor,
    addresses.map(({ host, port }) => `${host.startsWith('/') ? host : host.toLowerCase()}:${port}`).sort(),
    [parameters.get('socket'), option('endpoint'), ...routes.map((name) => sorted.forDriver[name])],
    database ?? vendorNamed(vendor).url.usualDatabase?.(process.env, parameters.get('user')),
    schemas === 'public' ? '' : schemas,
  ];
}

/** Undefined for a database that only a cluster reads. */
function knownUrl(properties: Properties): DatabaseUrl | undefined {
  for (const { name } of vendors.flatMap(({ jdbcDrivers }) => jdbcDrivers)) {
    try {
      return parseDatabaseUrl(properties, name);
    } catch (error) {
      if (!(error instanceof QuadrilleError)) throw error;
    }
  }
  return undefined;
}

/** Any other parameter of a driver that is not known may choose the database. */
function withoutLogin(url: string): string {
  const [address, ...parameters] = withoutPasswords(url.trim()).split(/[?&;]/);
  const mayChoose = (name = ''): boolean => name !== '' && !loginOrClient.test(name) && !isSecurityName(name);
  return [address, ...parameters.filter((pair) => mayChoose(pair.split('=')[0])).sort()].join(';');
}
