import type { SecureVersion } from 'node:tls';
import { badParameter, contradiction, type GivenParameter, type SortedParameters } from './sort-parameters.js';
import type { TlsSwitches } from './tls-mode.js';
import { badValue, type TlsMode, tlsMode } from './tls-mode.js';

type Honoured = Map<string, GivenParameter>;

/** A file's setting holds its path. No file is read here, since on Spark it may be the cluster's alone. */
export interface TlsSettings {
  readonly mode: TlsMode;
  /** The setting that asks for the mode. */
  readonly askedBy?: GivenParameter;
  /** May also be PEM text, or `system`. */
  readonly authority?: GivenParameter;
  readonly revocationFile?: GivenParameter;
  readonly revocationFolder?: GivenParameter;
  readonly certificate?: GivenParameter;
  readonly key?: GivenParameter;
  /** PKCS #12. */
  readonly keyStore?: GivenParameter;
  readonly passphrase?: string;
  /** Undefined where every version from 1.2 on will do. */
  readonly versions?: { readonly only: SecureVersion; readonly by: GivenParameter };
}

const fileRows = ['sslrootcert', 'sslcrl', 'sslcrldir', 'sslcert', 'sslkey', 'keystore', 'sslidentity'];

export function tlsSettings(switches: TlsSwitches, sorted: SortedParameters): TlsSettings {
  // As in libpq, an empty path names no file.
  const honoured = new Map([...sorted.honoured].filter(([row, { value }]) => value || !fileRows.includes(row)));
  fromPrisma(honoured);
  fromMysql2(honoured);
  if (!sorted.forDriver.sslfactory) fromFactory(honoured, 'sslfactoryarg' in sorted.forDriver);
  const { mode, by } = tlsMode(switches, { ...sorted, honoured });
  if (mode === 'disable') return { mode };
  const [certificate, key] = [honoured.get('sslcert'), honoured.get('sslkey')];
  const keyStore = honoured.get('keystore') ?? (/\.(?:p12|pfx)$/i.test(key?.value ?? '') ? key : undefined);
  const half = certificate && key ? undefined : (certificate ?? key);
  if (half && !keyStore) {
    throw badParameter(
      `The setting ${half.label} is half of a client certificate.`,
      "Give both sslcert and sslkey. If the file is the server's authority, as in Prisma, name it with sslrootcert.",
    );
  }
  return {
    mode,
    askedBy: by,
    authority: honoured.get('sslrootcert'),
    revocationFile: honoured.get('sslcrl'),
    revocationFolder: honoured.get('sslcrldir'),
    ...(keyStore ? { keyStore } : { certificate, key }),
    passphrase: honoured.get('sslpassword')?.value,
    versions: tlsVersions(honoured),
  };
}

function put(honoured: Honoured, row: string, given: GivenParameter): void {
  const earlier = honoured.get(row);
  if (earlier && !earlier.isFromEnvironment && earlier.value !== given.value) throw contradiction(earlier, given);
  honoured.set(row, given);
}

/** In Prisma's URLs, `sslcert` is the server's authority. */
function fromPrisma(honoured: Honoured): void {
  const [certificate, identity] = [honoured.get('sslcert'), honoured.get('sslidentity')];
  if (identity) put(honoured, 'keystore', identity);
  if (!certificate || honoured.has('sslkey') || !(identity || honoured.has('sslaccept'))) return;
  honoured.delete('sslcert');
  put(honoured, 'sslrootcert', certificate);
}

/** mysql2 takes `ssl={"rejectUnauthorized":true}`. */
function fromMysql2(honoured: Honoured): void {
  const given = honoured.get('ssl');
  if (!given?.value.startsWith('{')) return;
  const choices = 'true, false, or JSON with rejectUnauthorized, verifyIdentity, minVersion, maxVersion and ca';
  const rows = new Map([
    ['verifyIdentity', 'ssl_verify_identity'],
    ['minVersion', 'ssl_min_protocol_version'],
    ['maxVersion', 'ssl_max_protocol_version'],
    ['ca', 'sslrootcert'],
  ]);
  let options: Record<string, unknown>;
  try {
    options = JSON.parse(given.value);
  } catch {
    badValue(given, choices);
  }
  const { rejectUnauthorized, ...others } = options;
  honoured.set('ssl', { ...given, value: rejectUnauthorized === false ? 'require' : 'verify-full' });
  for (const [name, value] of Object.entries(others))
    put(honoured, rows.get(name) ?? badValue(given, choices), { ...given, value: String(value) });
}

/** Two of pgJDBC's factories say whom to trust. */
function fromFactory(honoured: Honoured, driverHasArgument: boolean): void {
  const [factory, pinned] = [honoured.get('sslfactory'), honoured.get('sslfactoryarg')];
  if (factory?.value.endsWith('.DefaultJavaSSLFactory')) put(honoured, 'sslrootcert', { ...factory, value: 'system' });
  const pins = factory?.value.endsWith('.SingleCertValidatingFactory') ?? false;
  if (pins !== (driverHasArgument || pinned !== undefined)) {
    throw badParameter(
      'The settings sslfactoryarg and sslfactory=org.postgresql.ssl.SingleCertValidatingFactory need each other.',
      'Give both, or name the certificate with sslrootcert=FILE.',
    );
  }
  if (pinned) put(honoured, 'sslrootcert', { ...pinned, value: pinned.value.replace(/^file:(?!\/\/)/, '') });
}

const knownVersions = ['TLSv1', 'TLSv1.1', 'TLSv1.2', 'TLSv1.3'];

function tlsVersions(honoured: Honoured): TlsSettings['versions'] {
  const limits: Readonly<Record<string, (version: string, named: string[]) => boolean>> = {
    tlsversions: (version, named) => named.includes(version),
    ssl_min_protocol_version: (version, [least = '']) => version >= least,
    ssl_max_protocol_version: (version, [most = '']) => version <= most,
  };
  let allowed: SecureVersion[] = ['TLSv1.2', 'TLSv1.3'];
  let versions: TlsSettings['versions'];
  for (const [row, allows] of Object.entries(limits)) {
    const by = honoured.get(row);
    if (!by?.value) continue;
    const named = by.value.split(/[,; ]+/).map((name) => name.replace(/^tlsv/i, 'TLSv'));
    allowed = allowed.filter((version) => allows(version, named));
    const [only, other] = allowed;
    if (!only || !named.every((name) => knownVersions.includes(name))) badValue(by, 'TLSv1.2 or TLSv1.3');
    if (!other) versions ??= { only, by };
  }
  return versions;
}
