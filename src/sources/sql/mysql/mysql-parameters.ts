import { commonParameters as common, off, on, type ParameterTable } from '../parameters/parameter-table.js';

/** After Connector/J 5.1 to 9, MariaDB Connector/J 2 and 3, the `mysql` client, mysql2, PyMySQL, Go's driver and Prisma. */
export const mysqlParameters: ParameterTable = {
  honoured: [
    ...common.honoured,
    'socket localSocket socketPath unix_socket',
    'sessionvariables',
    'tinyint1isbit',
    'zerodatetimebehavior',
  ],
  security: [
    ...common.security,
    'tls',
    'ssl_disabled',
    'allowpublickeyretrieval get-server-public-key',
    'serverrsapublickeyfile server-public-key-path',
    // Local compute never allows these, and a JDBC driver may.
    'allowlocalinfile allowLoadLocalInfile local_infile',
    'allowcleartextpasswords enableCleartextPlugin',
    'multiplestatements multiStatements',
  ],
  // Some of these would allow more, such as local files or an old password. Local compute never does.
  harmless: `${common.harmless}
    allowLoadLocalInfileInPath allowUrlInLocalInfile autoDeserialize allowOldPasswords
    clientCertificateKeyStoreType keyStoreType trustCertificateKeyStoreType trustCertificateKeyStorePassword trustStoreType
    trustStorePassword fallbackToSystemKeyStore defaultAuthenticationPlugin auth_plugin servicePrincipalName

    allowMasterDownConnections allowNanAndInf allowReplicaDownConnections allowSlaveDownConnections allowSourceDownConnections
    alwaysSendSetIsolation autoClosePStmtStreams autoGenerateTestcaseScript autoReconnectForPools autoSlowLog blobsAreStrings
    blobSendChunkSize cacheCallableStmts cacheDefaultTimeZone cachePrepStmts cacheResultSetMetadata cacheServerConfiguration
    callableStmtCacheSize characterSetResults clobberStreamingResults clobCharacterEncoding compensateOnDuplicateKeyUpdateCounts
    connectionAttributes connectionCollation connectionTimeZone continueBatchOnError createDatabaseIfNotExist
    customCharsetMapping databaseTerm defaultFetchSize detectCustomCollations disconnectOnExpiredPasswords
    dontCheckOnDuplicateKeyUpdateInSQL dontTrackOpenResources dumpQueriesOnException elideSetAutoCommits
    emptyStringsConvertToZero emulateLocators emulateUnsupportedPstmts enableEscapeProcessing enablePacketDebug
    enableQueryTimeouts explainSlowQueries failOverReadOnly forceConnectionTimeZoneToSession functionsNeverReturnBlobs
    gatherPerfMetrics generateSimpleParameterMetadata getProceduresReturnsFunctions ha.enableJMX ha.loadBalanceStrategy
    holdResultsOpenOverStatementClose ignoreNonTxTables includeInnodbStatusInDeadlockExceptions
    includeThreadDumpInDeadlockExceptions includeThreadNamesAsStatementComment initialTimeout interactiveClient
    jdbcCompliantTruncation largeRowSizeThreshold loadBalanceAutoCommitStatementRegex loadBalanceAutoCommitStatementThreshold
    loadBalanceBlacklistTimeout loadBalanceBlocklistTimeout loadBalanceConnectionGroup loadBalanceHostRemovalGracePeriod
    loadBalancePingTimeout loadBalanceSQLExceptionSubclassFailover loadBalanceSQLStateFailover loadBalanceStrategy
    loadBalanceValidateConnectionOnSwapServer locatorFetchBufferSize logger logSlowQueries logXaCommands maintainTimeStats
    maxAllowedPacket maxByteArrayAsHex maxQuerySizeToLog maxReconnects metadataCacheSize netTimeoutForStreamingResults
    noAccessToProcedureBodies noDatetimeStringSync nullCatalogMeansCurrent nullDatabaseMeansCurrent
    nullNamePatternMatchesAll openTelemetry overrideSupportsIntegrityEnhancementFacility packetDebugBufferSize
    padCharsWithSpace passwordCharacterEncoding pedantic pinGlobalTxToPhysicalConnection populateInsertRowWithDefaultValues
    prepStmtCacheSize prepStmtCacheSqlLimit preserveInstants processEscapeCodesForPrepStmts profileSQL
    queriesBeforeRetryMaster queriesBeforeRetrySource queryTimeoutKillsConnection readFromSourceWhenNoReplicas
    readOnlyPropagatesToServer reconnectAtTxEnd relaxAutoCommit replicationConnectionGroup reportMetricsIntervalMillis resourceId
    resultSetSizeThreshold retriesAllDown rollbackOnPooledClose roundRobinLoadBalance scrollTolerantForwardOnly
    secondsBeforeRetryMaster secondsBeforeRetrySource selfDestructOnPingMaxOperations selfDestructOnPingSecondsLifetime
    sendFractionalSeconds sendFractionalSecondsForTime serverAffinityOrder slowQueryThresholdMillis slowQueryThresholdNanos
    strictUpdates tcpRcvBuf tcpSndBuf tcpTrafficClass traceProtocol trackSessionState transformedBitIsBoolean
    treatMysqlDatetimeAsTimestamp treatUtilDateAsTimestamp ultraDevHack useAffectedRows useColumnNamesInFindColumn
    useCompression useConfigs useCursorFetch useFastDateParsing useGmtMillisForDatetimes useHostsInPrivileges
    useInformationSchema useJDBCCompliantTimezoneShift useLocalSessionState useLocalTransactionState useNanosForElapsedTime
    useOldAliasMetadataBehavior useOnlyServerErrorMessages useReadAheadInput useServerPrepStmts useSSPSCompatibleTimezoneShift
    useStreamLengthsInPrepStmts useTimezone useUnbufferedInput useUsageAdvisor yearIsDateType

    autocommit blankTableNameMeta disableMariaDbDriver disablePipeline galeraAllowedState geometryDefaultType log maxIdleTime
    permitMysqlScheme permitNoResults permitRedirect poolName poolValidMinDelay registerJmxPool returnMultiValuesGeneratedIds
    tcpAbortiveClose tcpKeepCount tcpKeepIdle tcpKeepInterval transactionIsolation transactionReplay transactionReplaySize
    useBatchMultiSend useBulkStmts useBulkStmtsForInserts useCatalogTerm useMysqlMetadata usePipelineAuth useResetConnection
    uuidAsString

    bigNumberStrings binary_prefix collation compress dateStrings debug decimalNumbers enableKeepAlive interpolateParams
    keepAliveInitialDelay loc maxIdle idleTimeout namedPlaceholders parseTime prefer_socket program_name queueLimit readTimeout
    supportBigNumbers waitForConnections writeTimeout`,
  refused: [
    ...common.refused,
    {
      names: { connectorJ: 'trustCertificateKeyStoreUrl', none: 'trustStore' },
      hint: 'A Java trust store cannot be read. Export its certificates with `keytool -list -rfc`, and name that file with sslrootcert=FILE.',
    },
    {
      names: { connectorJ: 'fallbackToSystemTrustStore', mariadb: 'fallbackToSystemTrustStore' },
      unless: on,
      hint: 'Name the authority with sslrootcert=FILE, and no other is trusted.',
    },
    {
      names: { none: 'allowNativePasswords' },
      unless: on,
      hint: "The server chooses how to log in. Change the account's plugin there, and protect the password with sslMode=VERIFY_IDENTITY.",
    },
    { names: { none: 'ssl-capath' }, hint: 'Put the certificates in one file, and name it with ssl-ca=FILE.' },
    { names: { mariadb: 'keyPassword' }, hint: "Give the key its store's password." },
    {
      names: {
        connectorJ: 'tlsCiphersuites enabledSSLCipherSuites',
        mariadb: 'enabledSslCipherSuites',
        none: 'ssl-cipher',
      },
      hint: "Limit the ciphers on the server, or with Node's --tls-cipher-list in NODE_OPTIONS.",
    },
    {
      names: {
        connectorJ: 'authenticationPlugins disabledAuthenticationPlugins password2 password3',
        mariadb: 'restrictedAuth credentialType',
      },
      hint: 'It chooses how to log in. Give the password in jdbc.password, and protect it with sslMode=VERIFY_IDENTITY.',
    },
    {
      names: { mariadb: 'initSql', none: 'init_command' },
      hint: "Set variables with sessionVariables, and make a role the user's default role.",
    },
    {
      names: {
        connectorJ: `queryInterceptors exceptionInterceptors connectionLifecycleInterceptors propertiesTransform
          clientInfoProvider profilerEventHandler loadBalanceExceptionChecker serverConfigCacheFactory queryInfoCacheFactory
          KeyManagerFactoryProvider trustManagerFactoryProvider sslContextProvider keyStoreProvider`,
        mariadb: 'tlsSocketType',
      },
      hint: 'It names Java code.',
    },
    { names: { connectorJ: 'maxRows' }, unless: /^(?:-1|0)$/, hint: 'Use --limit.' },
    { names: { connectorJ: 'dnsSrv' }, unless: off, hint: 'List the hosts in jdbc.url.' },
    { names: { connectorJ: 'paranoid fipsCompliantJsse' }, unless: off, hint: 'It is a mode of Connector/J.' },
  ],
  environment: {},
};
