import type { Properties } from '../../catalog/properties.js';
import { nearestName } from '../../errors/nearest-name.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { DatabaseTable, TableName } from '../description.js';
import { listItems } from './connection.js';
import { queryError } from './database-error.js';
import { isOwnOrigin, keyPositions } from './describe-read.js';
import { parseConnection } from './parse-connection.js';
import { queryBuilder } from './query-builder.js';
import { openSession, type Session } from './session.js';

const [includeKey, excludeKey] = ['default.mapping.include.tables', 'default.mapping.exclude.tables'];

/** The tables and views of the default schema and `sql.schemas`, narrowed by the `default.mapping.*` keys. */
export async function describeDatabase(
  properties: Properties,
  { signal }: { readonly signal?: AbortSignal } = {},
): Promise<DatabaseTable[]> {
  const session = await openSession(parseConnection(properties), { signal });
  try {
    const tables: DatabaseTable[] = [];
    for (const table of await chosenTables(session, properties))
      tables.push(await describeTable(session, table, properties));
    return tables;
  } catch (error) {
    throw queryError(session.driver, session.connection, error as Error, 'Cannot describe');
  } finally {
    session.end();
  }
}

/** Whether the parts of a dotted name, in any letter case, are the last of `parts`. */
function names(written: string, ...parts: string[]): boolean {
  return `.${parts.join('.')}`.toLowerCase().endsWith(`.${written.replace(/["`]/g, '').toLowerCase()}`);
}

async function chosenTables(session: Session, properties: Properties): Promise<TableName[]> {
  const { defaultSchemas, moreSchemas } = session.connection;
  const inScope = (await session.driver.tables(session, await queryBuilder(session.driver))).filter(
    ({ schema }) =>
      schema === session.schema ||
      [...defaultSchemas, ...moreSchemas].some((listed) => listed === '*' || names(listed, schema)),
  );
  // A mistyped name would lose a table, or publish one that was meant to stay out.
  const listedUnder = (key: string): TableName[] =>
    listItems(properties[key]).flatMap((written) => {
      const named = inScope.filter(({ schema, name }) => names(written, schema, name));
      if (named.length > 0) return named;
      const nearest = nearestName(
        written,
        inScope.map(({ name }) => name),
      );
      throw new QuadrilleError(
        'unknown-table',
        `${key} names "${written}", and ${session.connection.label} has no such table.`,
        {
          hint: `${nearest ? `Did you mean "${nearest}"? ` : ''}List other schemas in sql.schemas.`,
        },
      );
    });
  const [included, excluded] = [listedUnder(includeKey), listedUnder(excludeKey)];
  return inScope.filter((table) => (included.length === 0 || included.includes(table)) && !excluded.includes(table));
}

async function describeTable(
  session: Session,
  { schema, name }: TableName,
  properties: Properties,
): Promise<DatabaseTable> {
  const { driver } = session;
  const knex = await queryBuilder(driver);
  const inDefaultSchema = schema === session.schema;
  const sql = (inDefaultSchema ? [name] : [schema, name]).map(driver.identifier).join('.');
  const columns = await session.describe(`SELECT * FROM ${sql}`);
  const origin = columns[0]?.origin;
  const isOwn = origin && isOwnOrigin(session, [schema, name], origin);
  const declared = (isOwn ? await driver.uniqueKeys(session, knex, origin) : []).flatMap((key) =>
    (keyPositions(key, columns) ?? []).map((positions) => ({
      ...key,
      names: positions.map((at) => columns[at]?.name as string),
    })),
  );
  const asserted = (properties['unique.key.sets']?.match(/(?<=\()[^()]+/g) ?? [])
    .map((set) =>
      listItems(set).map(
        (part) => columns.find((column) => part.includes('.') && names(part, schema, name, column.name))?.name,
      ),
    )
    .filter((key): key is string[] => !key.includes(undefined));
  return {
    schema,
    name,
    inDefaultSchema,
    sql,
    columns: columns.map((column) => ({ name: column.name, type: column.type })),
    primaryKey: declared.find(({ primary }) => primary)?.names,
    uniqueKeys: [...asserted, ...declared.filter(({ primary }) => !primary).map((key) => key.names)],
    foreignKeys: await driver.foreignKeys(session, knex, { schema, name }),
  };
}
