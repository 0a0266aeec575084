import { checkServerIdentity } from 'node:tls';
import pg from 'pg';
import { to as copyTo } from 'pg-copy-streams';
import type { Connection } from '../connection.js';
import type { NaturalType } from '../natural-type.js';
import { tlsContext } from '../parameters/tls-context.js';
import type { Client, Dial } from '../vendor.js';
import { guardLogin } from './guard-login.js';
import { postgresTypes } from './postgres-type.js';

const keepText = { getTypeParser: () => (text: string) => text } as pg.CustomTypesConfig;
const describePrefix = 'SELECT * FROM (\n';

export async function connectPostgres(connection: Connection, dial: Dial): Promise<Client> {
  const { user, password, database, parameters, tls } = connection;
  const client = new pg.Client({
    ...dial.address,
    user,
    password,
    database,
    stream: () => dial.socket,
    ssl: dial.encrypted && {
      ...tlsContext(tls, '.postgresql'),
      rejectUnauthorized: tls.mode.startsWith('verify'),
      checkServerIdentity: (_, certificate) =>
        tls.mode === 'verify-full' ? checkServerIdentity(dial.address.host, certificate) : undefined,
    },
    application_name: parameters.get('applicationname') ?? 'quadrille',
    options: parameters.get('options'),
    enableChannelBinding: dial.encrypted && /^(?:prefer|require)$/.test(parameters.get('channel_binding') ?? ''),
    sslnegotiation: dial.encrypted && parameters.get('sslnegotiation') === 'direct' ? 'direct' : 'postgres',
    types: keepText,
  } as pg.ClientConfig);
  guardLogin(client.connection, connection, dial.onError);
  client.on('error', dial.onError);
  await client.connect();
  const query: Client['query'] = async (statement) => [await client.query(statement)].flat().at(-1)?.rows ?? [];
  return {
    query,
    async describe(select) {
      // The extended protocol takes one statement, so no text that passes here can end the transaction later.
      const described = { text: `${describePrefix}${select}\n) AS described LIMIT 0`, queryMode: 'extended' };
      const { fields } = await client.query(described).catch((error) => {
        throw Object.assign(error, { offset: Number(error.position) - 1 - describePrefix.length });
      });
      const types = await postgresTypes(fields, query);
      return fields.map((field, at) => ({
        name: field.name,
        ...(types[at] as NaturalType),
        origin: field.columnID > 0 ? { table: String(field.tableID), column: String(field.columnID) } : undefined,
      }));
    },
    copy: (select, write) =>
      new Promise((resolve, reject) => {
        const rows = client.query(copyTo(`COPY (${select}) TO STDOUT`));
        rows.on('error', reject).on('end', resolve).on('data', write);
      }),
    end: () => void client.end().catch(() => {}),
  };
}
