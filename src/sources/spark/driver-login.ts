import type { Properties } from '../../catalog/properties.js';
import type { Settings } from '../../compute/frame.js';
import type { Connection } from '../sql/connection.js';
import type { JdbcDriver } from '../sql/jdbc-driver.js';
import { badParameter } from '../sql/parameters/sort-parameters.js';
import { parseConnection } from '../sql/parse-connection.js';
import { isSecurityName, refuseStraySettings } from '../sql/refuse-stray-settings.js';
import { vendorOfScheme } from '../sql/vendors.js';

export interface DriverLogin {
  /** As in `jdbc:SCHEME:`. */
  readonly scheme: string;
  /** The URL, the user, the password and the driver's other properties. */
  readonly secrets: Settings;
  /** For the databases that local compute also reads. */
  readonly connection?: Connection;
  readonly jdbcDriver?: JdbcDriver;
}

/** Spark hands a driver its properties with their names in lower case, which only some drivers take for the same. */
const hasCapital = (name: string): boolean => name !== name.toLowerCase();
const anyCaseSchemes = ['sqlserver', 'h2', 'snowflake'];

const present = (settings: Record<string, string | undefined>): Settings =>
  Object.fromEntries(Object.entries(settings).filter(([, value]) => value)) as Settings;

/** What the cluster's JDBC driver connects with. A driver that is not known gets the settings as they are written. */
export function driverLogin(properties: Properties, usual: Settings = {}): DriverLogin {
  const written = properties['jdbc.url']?.trim() ?? '';
  const isJdbc = /^jdbc:/i.test(written);
  const named = /^(?:jdbc:)?(\w*)/i.exec(written)?.[1]?.toLowerCase() ?? '';
  const drivers = vendorOfScheme(named)?.jdbcDrivers ?? [];
  const known = drivers.find(({ scheme }) => scheme === named) ?? (isJdbc ? undefined : drivers[0]);
  const scheme = known?.scheme ?? named;
  const extensions = Object.entries(properties).flatMap(([key, value]): [string, string][] =>
    key.startsWith('ext.') ? [[key.slice('ext.'.length), value]] : [],
  );
  if (isJdbc && !known) {
    refuseStraySettings(properties);
    const lost = extensions.find(([name]) => hasCapital(name) && isSecurityName(name))?.[0];
    if (lost && !anyCaseSchemes.includes(scheme))
      throw badParameter(`Spark may not give ext.${lost} to the driver in that spelling.`, 'Write it in jdbc.url.');
    const own = { url: written, user: properties['jdbc.username']?.trim(), password: properties['jdbc.password'] };
    return { scheme, secrets: { ...Object.fromEntries(extensions), ...present(own) } };
  }
  const jdbcDriver = drivers.find(({ chosenBy }) => chosenBy?.test(properties['jdbc.driver'] ?? '')) ?? known;
  const connection = parseConnection(properties, jdbcDriver?.name);
  if (!jdbcDriver) throw badParameter('On Spark, this database needs a JDBC URL.', 'Start jdbc.url with jdbc:.');
  const { user, password, sorted } = connection;
  const [base = '', query = ''] = written.split(/\?(.*)/s);
  const isKept = (name = ''): boolean => name !== '' && !sorted.rewritten.has(name);
  const settings = {
    ...usual,
    ...Object.fromEntries(extensions.filter(([name]) => isKept(name))),
    ...driverSecurity(jdbcDriver, connection),
  };
  const encode = jdbcDriver.decodesNothing ? String : encodeURIComponent;
  // Of two parameters with one name, each driver takes the later.
  const pairs = [
    ...Object.entries(settings).flatMap(([name, value]) => (hasCapital(name) ? `${name}=${encode(value)}` : [])),
    ...query.split('&').filter((pair) => isKept(pair.split('=')[0])),
  ].filter((pair) => !pair.includes('&'));
  const url = `${driverAddress(base, scheme, connection)}${pairs.length > 0 ? `?${pairs.join('&')}` : ''}`;
  return { scheme, secrets: { ...settings, ...present({ url, user, password }) }, connection, jdbcDriver };
}

function driverSecurity({ title, settings, lacks }: JdbcDriver, connection: Connection): Settings {
  const { revocationFile, revocationFolder } = connection.tls;
  for (const [given, advice] of [[revocationFile ?? revocationFolder, 'Remove it'] as const, ...lacks(connection)]) {
    if (!given) continue;
    const message = `On Spark, ${title} cannot honour the setting ${given.label}.`;
    throw badParameter(message, `${advice}, or run on local compute.`);
  }
  const worded = Object.entries(settings(connection)).filter(([, value]) => value !== undefined);
  return { ...(Object.fromEntries(worded) as Settings), ...connection.sorted.forDriver };
}

/** A driver takes an address that names no host for localhost, and would send the password there. */
function driverAddress(written: string, scheme: string, { addresses, label, parameters, ...url }: Connection): string {
  const isJdbc = /^jdbc:/i.test(written);
  const rebuilt = `jdbc:${scheme}${label.slice(url.scheme.length)}`;
  if (!parameters.has('socket') && !addresses.some(({ host }) => host.startsWith('/')))
    return isJdbc && !['host', 'port', 'dbname'].some((name) => parameters.has(name)) ? written : rebuilt;
  if (isJdbc && /\/\/[^/%]/.test(written)) return written;
  throw badParameter(
    'On Spark, a database cannot be read through a Unix socket.',
    'Give the host that the cluster reaches, as in jdbc:postgresql://HOST/DATABASE.',
  );
}
