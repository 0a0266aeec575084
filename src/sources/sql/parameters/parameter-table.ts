/** Names with white space between them. Letter case, `-`, `_` and `.` do not count where a user writes one. */
type Names = string;

export interface Refusal {
  /** By the name of the JDBC driver that honours them on Spark, in its own spelling, or else under `none`. */
  readonly names: Readonly<Record<string, Names>>;
  /** The values that are not refused. */
  readonly unless?: RegExp;
  readonly hint: string;
}

/** Every parameter that a vendor's URL may have. Any other is refused. */
export interface ParameterTable {
  /** In each row, the name that the code asks for comes first, and its other spellings follow. */
  readonly honoured: readonly Names[];
  /** Also honoured. Two values for one are an error, and a JDBC driver gets them in its own words. */
  readonly security: readonly Names[];
  /** They change neither who can read the connection nor the rows and values that a job gets. */
  readonly harmless: Names;
  readonly refused: readonly Refusal[];
  /** The variables that stand for a parameter that is not given. */
  readonly environment: Readonly<Record<string, string>>;
}

export const off = /^(?:false|no|off|0)$/i;
/** A parameter with no value is on. */
export const on = /^(?:true|yes|on|1|)$/i;

export const isOn = (value: string | undefined): boolean => on.test(value ?? 'unset');
export const isOff = (value: string | undefined): boolean => off.test(value ?? 'unset');

/** What the URLs of every vendor may have. */
export const commonParameters = {
  honoured: ['user username', 'password', 'host', 'port', 'dbname database', 'connecttimeout', 'connect_timeout'],
  security: [
    'sslmode',
    'ssl useSSL',
    'requiressl',
    'verifyservercertificate ssl_verify_cert',
    'ssl_verify_identity ssl_check_hostname',
    'trustservercertificate',
    'disablesslhostnameverification',
    'sslaccept',
    'sslrootcert ssl-ca serverSslCert',
    'sslcrl',
    'sslcrldir ssl-crlpath',
    'sslcert',
    'sslkey',
    'sslpassword clientCertificateKeyStorePassword keyStorePassword',
    'keystore clientCertificateKeyStoreUrl',
    'sslidentity',
    'tlsversions tls-version enabledTLSProtocols enabledSslProtocolSuites',
    'ssl_min_protocol_version',
    'ssl_max_protocol_version',
  ],
  // Of pools, Prisma and Spark's JDBC source, and those that get copied from one vendor's URL to the other's.
  harmless: `connection_limit pool_timeout socket_timeout statement_cache_size max_connection_lifetime max_idle_connection_lifetime
    pool pool_size max_overflow pool_recycle pool_pre_ping min_pool_size max_pool_size timeout reconnect encoding charset
    serverVersion zeroDateTimeBehavior useOldUTF8Behavior useFastIntParsing useDynamicCharsetInfo noTimezoneConversionForTimeType
    timezone serverTimezone useUnicode characterEncoding autoReconnect useLegacyDatetimeCode rewriteBatchedStatements
    allowMultiQueries tcpKeepAlive tcpNoDelay loginTimeout fetchsize queryTimeout pushDownPredicate pushDownLimit pushDownAggregate`,
  refused: [
    {
      names: {
        pgjdbc: `socketFactory socketFactoryArg cloudSqlInstance ipTypes enableIamAuth unixSocketPath cloudSqlRefreshStrategy
          cloudSqlTargetPrincipal cloudSqlDelegates alloydbInstanceName alloydbIpType alloydbEnableIAMAuth localSocketAddress`,
        connectorJ: `socketFactory cloudSqlInstance ipTypes enableIamAuth unixSocketPath cloudSqlRefreshStrategy
          cloudSqlTargetPrincipal cloudSqlDelegates localSocketAddress socksProxyHost socksProxyPort socksProxyRemoteDns`,
        mariadb: `socketFactory cloudSqlInstance ipTypes enableIamAuth unixSocketPath cloudSqlRefreshStrategy
          cloudSqlTargetPrincipal cloudSqlDelegates localSocketAddress pipe`,
      },
      hint: "It chooses the way to the server. Run a proxy or a tunnel, such as the Cloud SQL Auth Proxy, and give that one's host and port in jdbc.url.",
    },
    {
      names: { pgjdbc: 'keytab principal', connectorJ: 'keytab principal', mariadb: 'keytab principal' },
      hint: 'It is for Kerberos. Log in with a password or a client certificate.',
    },
  ],
} as const satisfies Omit<ParameterTable, 'environment'>;
