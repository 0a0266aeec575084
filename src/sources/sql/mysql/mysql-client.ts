import { promisify } from 'node:util';
import mysql, { type FieldPacket, type PrepareStatementInfo } from 'mysql2';
import type { Sql } from '../../../relation/scalar.js';
import type { TextRow } from '../../../relation/text-row.js';
import type { Connection } from '../connection.js';
import { isOn } from '../parameters/parameter-table.js';
import { readCredential, tlsContext } from '../parameters/tls-context.js';
import type { Client, Dial } from '../vendor.js';
import { mysqlType } from './mysql-type.js';
import { RowTranscoder } from './row-transcoder.js';

interface Packet {
  readonly buffer: Buffer;
  readonly offset: number;
  readonly end: number;
  isEOF(): boolean;
}

/** A step of mysql2's query, which takes a packet and gives the next step. */
type Step = (this: unknown, packet: Packet, connection: unknown) => Step | null;

/** The server only warns where it cut a value, gave NULL for one that was too long, or stopped a query early. */
const lossWarnings: readonly string[] = ['1260', '1301', '1931'];

export async function connectMysql(connection: Connection, dial: Dial): Promise<Client> {
  const { user, password, database, defaultSchemas, parameters, sorted, tls } = connection;
  const { host, port } = dial.address;
  const context = dial.encrypted ? tlsContext(tls) : undefined;
  const keyFile = sorted.honoured.get('serverrsapublickeyfile');
  const serverPublicKey = keyFile && readCredential(keyFile);
  // Given an IP address, mysql2 tells TLS no name, and Node then checks the certificate against `_host` or localhost.
  const stream = Object.assign(dial.socket.connect(dial.target), { _host: host });
  const checks = { rejectUnauthorized: tls.mode.startsWith('verify'), verifyIdentity: tls.mode === 'verify-full' };
  const driver = mysql.createConnection({
    host,
    port,
    user,
    password,
    database: defaultSchemas[0] ?? database,
    stream,
    ssl: context && ({ ...context, ...checks } as mysql.SslOptions),
    charset: 'UTF8MB4_GENERAL_CI',
    allowPublicKeyRetrieval: isOn(parameters.get('allowpublickeyretrieval')),
    serverPublicKey,
    connectTimeout: 0,
    flags: ['-LOCAL_FILES'],
    typeCast: (field) => field.string('utf8'),
  });
  driver.on('error', dial.onError);
  await promisify(driver.connect.bind(driver))();
  const query = async (statement: Sql): Promise<TextRow[]> => {
    const [rows] = await driver.promise().query(statement);
    return Array.isArray(rows) ? (rows as TextRow[]) : [];
  };
  return {
    query,
    async describe(select) {
      const statement = await promisify<string, PrepareStatementInfo>(driver.prepare.bind(driver))(select);
      driver.unprepare(select);
      const { columns } = statement as unknown as { columns: FieldPacket[] };
      if (columns.length === 0) throw Object.assign(new Error('it is not a query'), { errno: 1792 });
      // Preparing keeps no lock on the tables, and this keeps one without reading them.
      await query(`SELECT 1 FROM DUAL WHERE false AND EXISTS (\n${select}\n)`);
      return columns.map((field) => ({
        name: field.name,
        ...mysqlType(field, connection),
        origin: field.orgName ? { schema: field.schema, table: field.orgTable, column: field.orgName } : undefined,
      }));
    },
    async copy(select, write) {
      await streamRows(driver, select, new RowTranscoder(write));
      const loss = (await query('SHOW WARNINGS')).find(({ Code }) => lossWarnings.includes(Code as string));
      if (loss) throw Object.assign(new Error(loss.Message as string), { errno: Number(loss.Code) });
    },
    end: () => driver.end(() => {}),
  };
}

/** Takes the place of the step that would parse each row into JavaScript values. */
function streamRows(driver: mysql.Connection, select: Sql, transcoder: RowTranscoder): Promise<void> {
  return new Promise((resolve, reject) => {
    const command = driver.query(select) as mysql.Query & { row: Step };
    const parseRow = command.row;
    const copyRow: Step = function (packet, connection) {
      if (packet.isEOF()) {
        transcoder.flush();
        return parseRow.call(this, packet, connection);
      }
      transcoder.add(packet.buffer, packet.offset, packet.end);
      return copyRow;
    };
    command.row = copyRow;
    command.on('result', () => reject(new Error('This version of mysql2 does not hand over its rows unparsed.')));
    command.on('error', reject).on('end', resolve);
  });
}
