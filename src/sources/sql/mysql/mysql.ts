import type { ColumnType } from '../../../plan/table.js';
import type { Sql } from '../../../sql/dialect.js';
import type { Connection } from '../connection.js';
import type { Failure, Vendor } from '../vendor.js';
import { mysqlCatalogue } from './mysql-catalogue.js';
import { connectMysql } from './mysql-client.js';

/** By an error's number, or by mysql2's code where it has none. */
const failures: readonly (readonly [readonly (number | string)[], Failure])[] = [
  [['HANDSHAKE_NO_SSL_SUPPORT'], 'no-tls'],
  [['PUBLIC_KEY_RETRIEVAL_NOT_ALLOWED', 1044, 1045, 1049, 1130, 1698, 3159], 'login'],
  [['PROTOCOL_CONNECTION_LOST', 1040, 1053, 1152, 1203, 1205, 1213, 1226, 1412, 1927, 4031], 'dropped'],
  [[1046, 1146], 'missing-table'],
  [[1792], 'write'],
  [[1142, 1143], 'denied'],
];

const exactText: Readonly<Record<string, Sql>> = {
  // Mappings are written in standard SQL, where || joins strings and "name" is an identifier.
  sql_mode: "CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'ANSI_QUOTES', 'PIPES_AS_CONCAT')",
  time_zone: "'+00:00'",
  character_set_results: 'utf8mb4',
  // The server's own limits would cut a result short with no error.
  sql_select_limit: '18446744073709551615',
  group_concat_max_len: '1073741824',
  net_write_timeout: '3600',
};

function settings({ parameters }: Connection): Sql[] {
  const own = parameters.get('sessionvariables');
  const assignments = Object.entries(exactText).map(([name, value]) => `${name} = ${value}`);
  return [...(own ? [`SET SESSION ${own}`] : []), `SET SESSION ${assignments.join(', ')}`];
}

/** A quoted number would be compared as a double, and a date that no calendar has as NULL. */
function literal(text: string, type: ColumnType): Sql | undefined {
  if (type === 'time') return /^-?[\d:.]+$/.test(text) ? `CAST('${text}' AS TIME(6))` : undefined;
  if (type !== 'date' && type !== 'dateTime') return /^-?[\d.]+(e[+-]?\d+)?$/i.test(text) ? text : undefined;
  const day = /^([1-9]\d{3}-\d\d-\d\d)[ \d:.]*$/.exec(text)?.[1];
  return day && new Date(day).toJSON()?.startsWith(day) ? `'${text}'` : undefined;
}

export const mysql: Vendor = {
  ...mysqlCatalogue,
  knexClient: 'mysql2',
  ignoresCase: true,
  // An ENUM sorts by position and compares as text, and two values in another character set may give one in Unicode.
  rangeTypes: ['integer', 'decimal', 'double', 'date', 'time', 'dateTime'],
  keyTypes: ['integer', 'decimal', 'date', 'dateTime', 'binary'],
  random: 'RAND()',
  identifier: (name) => `\`${name.replaceAll('`', '``')}\``,
  asText: (value) => `CAST(${value} AS CHAR CHARACTER SET utf8mb4)`,
  literal,
  socketPath: ({ parameters }) =>
    parameters.get('localsocket') ?? parameters.get('socket') ?? parameters.get('socketpath'),
  connect: connectMysql,
  begin: (connection) => [
    ...settings(connection),
    'SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY',
    'START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY',
  ],
  identify: `SELECT CONCAT(IF(VERSION() LIKE '%MariaDB%', 'MariaDB ', 'MySQL '), SUBSTRING_INDEX(VERSION(), '-', 1)) AS version,
    DATABASE() AS \`schema\`, CONCAT('KILL QUERY ', CONNECTION_ID()) AS cancel`,
  failure: ({ errno, code }: NodeJS.ErrnoException) =>
    failures.find(([known]) => known.some((one) => one === errno || one === code))?.[1],
};
