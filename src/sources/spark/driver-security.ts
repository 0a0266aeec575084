import type { Settings } from '../../compute/cluster-engine.js';
import type { Connection } from '../sql/connection.js';
import type { JdbcDriver } from '../sql/parameters/parameter-table.js';
import { badParameter, type GivenParameter } from '../sql/parameters/sort-parameters.js';
import type { TlsMode } from '../sql/parameters/tls-mode.js';

type Values = Readonly<Record<string, string | undefined>>;

interface Wording {
  readonly title: string;
  readonly settings: (connection: Connection) => Values;
  /** The settings that it would pass over, each with what to do. */
  readonly lacks: (connection: Connection) => readonly (readonly [GivenParameter | undefined | false, string])[];
}

const remove = 'Remove it';
const useKeyStore = (name: string): string => `Put the certificate and its key in a PKCS #12 file, and set ${name}`;
const connectorJModes: Readonly<Record<TlsMode, string>> = {
  disable: 'DISABLED',
  prefer: 'PREFERRED',
  require: 'REQUIRED',
  'verify-ca': 'VERIFY_CA',
  'verify-full': 'VERIFY_IDENTITY',
};

/** Drivers older than `sslMode` read only the switches, so the MySQL drivers get both. */
const wordings: Readonly<Record<JdbcDriver, Wording>> = {
  pgjdbc: {
    title: "PostgreSQL's JDBC driver",
    settings({ tls, parameters }) {
      const [authority, factory] = [tls.authority?.value, parameters.get('sslfactory')];
      return {
        sslmode: tls.mode,
        sslrootcert: authority === 'system' ? undefined : authority,
        // The mode says what the factory that checks nothing would, and that one would undo a stronger mode.
        sslfactory:
          authority === 'system'
            ? 'org.postgresql.ssl.DefaultJavaSSLFactory'
            : factory?.match(/.*\.SingleCertValidatingFactory$/)?.[0],
        sslfactoryarg: parameters.get('sslfactoryarg'),
        sslcert: tls.certificate?.value,
        sslkey: (tls.keyStore ?? tls.key)?.value,
        sslpassword: tls.passphrase,
        sslNegotiation: tls.mode === 'disable' ? undefined : parameters.get('sslnegotiation'),
        channelBinding: parameters.get('channel_binding'),
        options: parameters.get('options'),
      };
    },
    lacks: ({ tls, login }) => [
      [login.methods?.by, 'Check the server with sslmode=verify-full in its place'],
      [tls.versions?.by, "Set ssl_min_protocol_version in the server's configuration in its place"],
      [
        tls.authority?.value === 'system' && (tls.keyStore ?? tls.certificate),
        'Name the authority with sslrootcert=FILE',
      ],
    ],
  },
  connectorJ: {
    title: 'MySQL Connector/J',
    settings: ({ tls, parameters }) => ({
      sslMode: connectorJModes[tls.mode],
      ...(tls.mode !== 'prefer' && {
        useSSL: String(tls.mode !== 'disable'),
        requireSSL: String(tls.mode !== 'disable'),
        verifyServerCertificate: String(tls.mode.startsWith('verify')),
      }),
      clientCertificateKeyStoreUrl: tls.keyStore?.value.replace(/^(?![a-z]+:)/, 'file:'),
      clientCertificateKeyStorePassword: tls.passphrase,
      tlsVersions: tls.versions?.only,
      enabledTLSProtocols: tls.versions?.only,
      allowPublicKeyRetrieval: parameters.get('allowpublickeyretrieval'),
      serverRSAPublicKeyFile: parameters.get('serverrsapublickeyfile'),
    }),
    lacks: ({ tls }) => [
      [
        tls.authority?.value !== 'system' && tls.authority,
        'Import the authority with `keytool -importcert`, and set trustCertificateKeyStoreUrl in its place',
      ],
      [tls.certificate, useKeyStore('clientCertificateKeyStoreUrl')],
    ],
  },
  mariadb: {
    title: 'MariaDB Connector/J',
    settings: ({ tls, parameters }) => ({
      ...(!['disable', 'prefer'].includes(tls.mode) && {
        sslMode: tls.mode === 'require' ? 'trust' : tls.mode,
        useSsl: 'true',
        trustServerCertificate: String(tls.mode === 'require'),
        disableSslHostnameVerification: String(tls.mode === 'verify-ca'),
      }),
      serverSslCert: tls.authority?.value === 'system' ? undefined : tls.authority?.value,
      keyStore: tls.keyStore?.value,
      keyStorePassword: tls.passphrase,
      enabledSslProtocolSuites: tls.versions?.only,
      allowPublicKeyRetrieval: parameters.get('allowpublickeyretrieval'),
      serverRsaPublicKeyFile: parameters.get('serverrsapublickeyfile'),
    }),
    lacks: ({ tls }) => [
      [tls.mode === 'prefer' && tls.askedBy, 'Choose disable, or require or a stronger mode'],
      [tls.certificate, useKeyStore('keyStore')],
    ],
  },
};

/** The connection's security settings in a driver's own words, since a driver passes over a name that it does not know. */
export function driverSecurity(driver: JdbcDriver, connection: Connection): Settings {
  const { title, settings, lacks } = wordings[driver];
  const { revocationFile, revocationFolder } = connection.tls;
  for (const [given, advice] of [[revocationFile ?? revocationFolder, remove] as const, ...lacks(connection)]) {
    if (!given) continue;
    const message = `On Spark, ${title} cannot honour the setting ${given.label}.`;
    throw badParameter(message, `${advice}, or run on local compute.`);
  }
  const present = Object.entries(settings(connection)).filter(([, value]) => value !== undefined);
  return { ...(Object.fromEntries(present) as Settings), ...connection.sorted.forDriver };
}
