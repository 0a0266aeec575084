import type { ErrorCode } from '../../errors/error-code.js';
import { type Place, QuadrilleError } from '../../errors/quadrille-error.js';
import type { Connection } from './connection.js';
import type { Driver, Failure } from './vendor.js';
import { settingsFor } from './vendors.js';

interface Explanation {
  readonly code: ErrorCode;
  readonly hint: string;
  readonly transient?: boolean;
}

type DriverError = NodeJS.ErrnoException & {
  readonly errors?: readonly Error[];
  /** The server's own advice. */
  readonly hint?: string;
  /** Where in a described query the fault is. */
  readonly offset?: number;
};

const droppedCodes = ['ECONNRESET', 'EPIPE', 'ETIMEDOUT', 'ECONNABORTED', 'EHOSTUNREACH', 'ENETUNREACH'];
const tlsFault = /certificate|altnames|CRL|SSL|TLS|mac verify|PEM|DECODER|asn1/i;

const unreachable: Explanation = {
  code: 'database-unreachable',
  hint: 'Check the host and port in jdbc.url, and that the server is running.',
};
const tlsRefused: Explanation = {
  code: 'database-tls',
  hint: "Check sslmode and the host name in jdbc.url, and name the server's authority with sslrootcert=FILE.",
};
const refused: Explanation = {
  code: 'database-login',
  hint: "The server answered, and refused. Check the user's account, and the parameters in jdbc.url.",
};
const badQuery: Explanation = { code: 'database-query', hint: 'Check the SQL, which goes to the database as written.' };

const explanations: Readonly<Record<Failure, Explanation>> = {
  login: { code: 'database-login', hint: "Check jdbc.username, jdbc.password and the database's name in jdbc.url." },
  refused,
  'no-tls': {
    code: 'database-tls',
    hint: 'Turn TLS on in the server, or change sslmode or the setting that asks for TLS.',
  },
  dropped: {
    code: 'database-dropped',
    hint: "Check the network and the server's log, then run the job again.",
    transient: true,
  },
  busy: {
    code: 'database-busy',
    hint: 'The server or this user has no connection free. Run the job again later, or raise the limit.',
    transient: true,
  },
  conflict: {
    code: 'database-conflict',
    hint: 'A writer or replication got in its way. Run the job again; on a PostgreSQL standby, turn hot_standby_feedback on.',
    transient: true,
  },
  timeout: {
    code: 'database-timeout',
    hint: `The server stopped the query. To lift its time limit, set ${settingsFor('noTimeLimit')}.`,
  },
  'missing-table': { code: 'unknown-table', hint: "Check the table's name, its letter case and its schema." },
  write: { code: 'database-write', hint: 'A mapping reads with one query, in a read-only transaction.' },
  denied: { code: 'database-denied', hint: 'Grant SELECT to the user in jdbc.username.' },
};

/** Where a host name has several addresses, Node's error has only the errors of each. */
const reasonOf = ({ message, errors }: DriverError): string =>
  (message || errors?.[0]?.message || '').replace(/\.$/, '');

function failureOf(driver: Driver, error: DriverError): Failure | undefined {
  return driver.failure(error) ?? (droppedCodes.includes(error.code ?? '') ? 'dropped' : undefined);
}

function explained(message: string, { code, hint, transient }: Explanation, place?: Place): QuadrilleError {
  return new QuadrilleError(code, message, { hint, place, kind: transient ? 'transient' : 'user' });
}

/** The driver's error is not kept as a cause, since it may hold the connection's settings. */
export function connectError(
  driver: Driver,
  { label, user, password, tls }: Connection,
  error: DriverError,
): QuadrilleError {
  if (error instanceof QuadrilleError) return error;
  const failure = error.syscall === 'connect' ? undefined : failureOf(driver, error);
  const unset = user === undefined ? 'jdbc.username' : password === undefined && 'jdbc.password';
  if (failure === 'login' && unset) {
    const hint = `${unset} is not set. Add it to the properties file, or put it in the URL, as in //USER:PASSWORD@HOST.`;
    return explained(`Cannot connect to ${label}: ${reasonOf(error)}.`, { ...explanations.login, hint });
  }
  const isFromServer = 'severity' in error || 'sqlState' in error;
  const other = tlsFault.test(error.message) ? tlsRefused : isFromServer ? refused : unreachable;
  const explanation = failure ? explanations[failure] : other;
  const askedBy = explanation.code === 'database-tls' && tls.askedBy?.label;
  const asked = askedBy ? ` The setting ${askedBy} asks for ${tls.mode}.` : '';
  return explained(`Cannot connect to ${label}: ${reasonOf(error)}.${asked}`, explanation);
}

/** `action` opens the message, as in `Mapping a cannot read`. `sql` is the text that an error's offset counts in. */
export function queryError(driver: Driver, { label }: Connection, error: DriverError, action: string, sql = ''): Error {
  if (error instanceof QuadrilleError || error.name === 'AbortError') return error;
  const failure = failureOf(driver, error);
  const explanation = failure ? explanations[failure] : { ...badQuery, hint: error.hint ?? badQuery.hint };
  return explained(`${action} ${label}: ${reasonOf(error)}.`, explanation, placeIn(sql, error.offset));
}

function placeIn(sql: string, offset = -1): Place | undefined {
  if (!(offset >= 0 && offset < sql.length)) return undefined;
  const before = [...sql].slice(0, offset).join('').split('\n');
  const excerpt = sql.split('\n')[before.length - 1];
  return { file: 'its query', line: before.length, column: (before.at(-1) as string).length + 1, excerpt };
}
