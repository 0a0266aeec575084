import type { Connection } from '../connection.js';
import type { JdbcDriver } from '../jdbc-driver.js';
import { isOff } from '../parameters/parameter-table.js';
import type { TlsMode } from '../parameters/tls-mode.js';

// Drivers older than `sslMode` read only the switches, so each gets both.

const useKeyStore = (name: string): string => `Put the certificate and its key in a PKCS #12 file, and set ${name}`;
const connectorJModes: Readonly<Record<TlsMode, string>> = {
  disable: 'DISABLED',
  prefer: 'PREFERRED',
  require: 'REQUIRED',
  'verify-ca': 'VERIFY_CA',
  'verify-full': 'VERIFY_IDENTITY',
};

const localFiles = (parameters: Connection['parameters']): string | undefined =>
  isOff(parameters.get('allowlocalinfile')) ? 'false' : undefined;

/** Both drivers send a clear password over TLS if the server asks, and a job needs several statements in one call. */
const bothLack = (sorted: Connection['sorted']): ReturnType<JdbcDriver['lacks']> =>
  ['allowcleartextpasswords', 'multiplestatements'].map((row) => {
    const given = sorted.honoured.get(row);
    return [isOff(given?.value) && given, 'Remove it'];
  });

export const connectorJ: JdbcDriver = {
  name: 'connectorJ',
  scheme: 'mysql',
  className: 'com.mysql.cj.jdbc.Driver',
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
    allowLoadLocalInfile: localFiles(parameters),
    serverRSAPublicKeyFile: parameters.get('serverrsapublickeyfile'),
  }),
  lacks: ({ tls, sorted }) => [
    ...bothLack(sorted),
    [
      tls.authority?.value !== 'system' && tls.authority,
      'Import the authority with `keytool -importcert`, and set trustCertificateKeyStoreUrl in its place',
    ],
    [tls.certificate, useKeyStore('clientCertificateKeyStoreUrl')],
  ],
};

export const mariadbConnector: JdbcDriver = {
  name: 'mariadb',
  scheme: 'mariadb',
  className: 'org.mariadb.jdbc.Driver',
  chosenBy: /mariadb/,
  decodesNothing: true,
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
    allowLocalInfile: localFiles(parameters),
    serverRsaPublicKeyFile: parameters.get('serverrsapublickeyfile'),
  }),
  lacks: ({ tls, sorted }) => [
    ...bothLack(sorted),
    [tls.mode === 'prefer' && tls.askedBy, 'Choose disable, or require or a stronger mode'],
    [tls.certificate, useKeyStore('keyStore')],
  ],
};
