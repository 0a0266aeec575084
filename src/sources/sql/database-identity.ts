import type { Properties } from '../../catalog/properties.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { withoutPasswords } from '../../errors/redact-secrets.js';
import { type DatabaseUrl, listItems } from './connection.js';
import { parseDatabaseUrl } from './database-url.js';
import { isSecurityName } from './refuse-stray-settings.js';
import { vendorNamed, vendors } from './vendors.js';

/** They take the place of a host. */
const routes = ['cloudSqlInstance', 'alloydbInstanceName', 'unixSocketPath', 'pipe'];

const choosesNothing = /^(?:password|pwd|applicationname|\w*timeout)$/i;

const mayChoose = (name = ''): boolean => name !== '' && !choosesNothing.test(name) && !isSecurityName(name);

/**
 * Where the rows are: the vendor, the servers, the database and the schema, however the URL spells them. The user is part of
 * it, since a pooler picks the database by that name, and PostgreSQL the schema.
 */
export function databaseIdentity(properties: Properties): unknown[] {
  const { 'jdbc.url': written = '', 'sql.default.schema': schema } = properties;
  const url = written ? knownUrl(properties) : undefined;
  if (!url) return [unknownUrl(written, properties), schema];
  const { vendor, addresses, database, parameters, sorted } = url;
  // A hosted service may pick the server by any option, such as `endpoint` or `--cluster`.
  const options = [...(parameters.get('options') ?? '').matchAll(/(?:-c|--)?([\w.][\w.-]*)=((?:\\.|\S)+)/g)];
  const option = (name: string): string | undefined => options.findLast(([, key]) => key === name)?.[2];
  const choosing = options.filter(([, key]) => key !== 'search_path' && mayChoose(key)).map((match) => match.slice(1));
  const schemas = listItems(schema ?? parameters.get('currentschema') ?? option('search_path')).join();
  return [
    vendor,
    addresses.map(({ host, port }) => `${host.startsWith('/') ? host : host.toLowerCase()}:${port}`).sort(),
    [
      parameters.get('user'),
      parameters.get('socket'),
      choosing.sort(),
      ...routes.map((name) => sorted.forDriver[name]),
    ],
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
function unknownUrl(url: string, properties: Properties): string {
  const [address, ...parameters] = withoutPasswords(url.trim()).split(/[?&;]/);
  const given = Object.entries(properties).flatMap(([key, value]) =>
    key === 'jdbc.username' ? `user=${value}` : key.startsWith('ext.') ? `${key.slice(4)}=${value}` : [],
  );
  return [address, ...[...parameters, ...given].filter((pair) => mayChoose(pair.split('=')[0])).sort()].join(';');
}
