import type { JdbcDriver } from '../jdbc-driver.js';
import { checkChannelBinding } from './check-channel-binding.js';

export const pgjdbc: JdbcDriver = {
  name: 'pgjdbc',
  scheme: 'postgresql',
  className: 'org.postgresql.Driver',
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
  check: checkChannelBinding,
};
