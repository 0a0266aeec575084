import { commonParameters as common, off, on, type ParameterTable } from '../parameters/parameter-table.js';

/** After libpq 18, pgJDBC 42.7, node-postgres, Prisma and the URLs of hosted services. */
export const postgresParameters: ParameterTable = {
  honoured: [
    ...common.honoured,
    'currentschema schema search_path',
    'applicationname',
    'targetservertype target_session_attrs',
  ],
  // `options` can set a role.
  security: [
    ...common.security,
    'options',
    'sslfactory',
    'sslfactoryarg',
    'sslnegotiation',
    'channel_binding',
    'require_auth',
  ],
  harmless: `${common.harmless}
    client_encoding fallback_application_name keepalives keepalives_idle keepalives_interval keepalives_count
    tcp_user_timeout sslcompression krbsrvname gsslib gssdelegation load_balance_hosts min_protocol_version max_protocol_version

    adaptiveFetch adaptiveFetchMaximum adaptiveFetchMinimum allowEncodingChanges assumeMinServerVersion autosave
    binaryTransfer binaryTransferDisable binaryTransferEnable cancelSignalTimeout cleanupSavepoints compatible
    databaseMetadataCacheFields databaseMetadataCacheFieldsMiB defaultRowFetchSize disableColumnSanitiser
    escapeSyntaxCallMode groupStartupParameters gssResponseTimeout gssUseDefaultCreds hideUnprivilegedObjects
    hostRecheckSeconds jaasApplicationName jaasLogin kerberosServerName logLevel loggerFile loggerLevel
    logServerErrorDetail logUnclosedConnections maxResultBuffer maxSendBufferSize preferQueryMode
    preparedStatementCacheQueries preparedStatementCacheSizeMiB prepareThreshold protocolVersion
    quoteReturningIdentifiers readOnly readOnlyMode receiveBufferSize reWriteBatchedInserts sendBufferSize
    sslResponseTimeout sspiServiceClass stringtype unknownLength useSpnego xmlFactoryFactory

    statement_timeout query_timeout lock_timeout idle_in_transaction_session_timeout idle_timeout
    max_lifetime prepare prepared_statements prepared_statement_cache_size statement_cache_capacity binary_parameters
    default_query_exec_mode pool_max_conns pool_min_conns pool_max_conn_lifetime pool_max_conn_idle_time
    pool_health_check_period pgbouncer pool_mode supa workaround`,
  refused: [
    ...common.refused,
    {
      names: { pgjdbc: 'sslfactory' },
      unless: /^org\.postgresql\.ssl\.(?:jdbc4\.)?(?:NonValidating|LibPQ|DefaultJavaSSL|SingleCertValidating)Factory$/,
      hint: 'It names a Java class. Set sslmode=verify-full, and name the authority with sslrootcert=FILE.',
    },
    {
      names: { pgjdbc: 'sslfactoryarg' },
      unless: /^(?:file:|-----BEGIN)/,
      hint: 'Give the certificate as sslfactoryarg=file:FILE.',
    },
    {
      names: { pgjdbc: 'sslhostnameverifier' },
      hint: 'It names a Java class. sslmode=verify-full checks the host name.',
    },
    {
      names: { pgjdbc: 'sslpasswordcallback authenticationPluginClassName' },
      hint: 'It names a Java class. Give the password or token in jdbc.password, and that of a key in sslpassword.',
    },
    {
      names: { pgjdbc: 'gssEncMode' },
      unless: /^(?:disable|allow|prefer)$/i,
      hint: 'It asks for Kerberos. Encrypt with sslmode=verify-full in its place.',
    },
    {
      names: { none: 'service servicefile' },
      hint: "Service files are not read. Write the service's settings in jdbc.url.",
    },
    { names: { none: 'uselibpqcompat' }, unless: on, hint: 'To check the server, set sslmode=verify-full.' },
    { names: { none: 'passfile' }, hint: 'Name the file in the variable PGPASSFILE, or set jdbc.password.' },
    { names: { none: 'hostaddr' }, hint: 'Give the host in jdbc.url, by a name or an address that reaches it.' },
    { names: { none: 'requirepeer' }, hint: 'Connect over TCP with sslmode=verify-full, which checks the server.' },
    { names: { none: 'sslsni' }, unless: /^1$/, hint: 'The host name is always sent. Give the host as an address.' },
    {
      names: { none: 'sslcertmode' },
      unless: /^allow$/,
      hint: 'A client certificate is sent just where one is named and the server asks for it.',
    },
    { names: { none: 'replication' }, unless: off, hint: 'A job reads with queries, on an ordinary connection.' },
  ],
  // The driver itself reads PGUSER, PGPASSWORD, PGPASSFILE and PGDATABASE.
  environment: {
    PGSSLMODE: 'sslmode',
    PGREQUIRESSL: 'requiressl',
    PGSSLROOTCERT: 'sslrootcert',
    PGSSLCRL: 'sslcrl',
    PGSSLCRLDIR: 'sslcrldir',
    PGSSLCERT: 'sslcert',
    PGSSLKEY: 'sslkey',
    PGSSLCERTMODE: 'sslcertmode',
    PGSSLSNI: 'sslsni',
    PGSSLNEGOTIATION: 'sslnegotiation',
    PGSSLMINPROTOCOLVERSION: 'ssl_min_protocol_version',
    PGSSLMAXPROTOCOLVERSION: 'ssl_max_protocol_version',
    PGCHANNELBINDING: 'channel_binding',
    PGREQUIREAUTH: 'require_auth',
    PGREQUIREPEER: 'requirepeer',
    PGGSSENCMODE: 'gssencmode',
    PGOPTIONS: 'options',
    PGSERVICE: 'service',
    PGHOSTADDR: 'hostaddr',
    PGTARGETSESSIONATTRS: 'target_session_attrs',
  },
};
