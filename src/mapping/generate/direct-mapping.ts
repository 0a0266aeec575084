import { unsupported } from '../mapping-errors.js';
import { uniqueNames } from '../unique-names.js';
import {
  asFolder,
  Bindings,
  iriIn,
  iriSafe,
  keyTemplate,
  mappingText,
  type Property,
  quoted,
  subjectBlock,
} from './sms-text.js';

type Key = readonly string[];

interface Link {
  readonly columns: Key;
  readonly references: { readonly schema: string; readonly name: string; readonly columns: Key };
}

export interface TableDescription {
  readonly schema: string;
  readonly name: string;
  readonly inDefaultSchema: boolean;
  /** Its name in FROM. */
  readonly sql: string;
  readonly columns: readonly { readonly name: string; readonly type: string }[];
  readonly primaryKey: Key | undefined;
  readonly uniqueKeys: readonly Key[];
  readonly foreignKeys: readonly Link[];
}

export interface DirectMapping {
  /** SMS2 with comments. */
  readonly text: string;
  /** One for each foreign key that cannot become a link. */
  readonly notes: readonly string[];
}

interface NamedTable extends TableDescription {
  /** Relative to the base. */
  readonly path: string;
  readonly iri: string;
  readonly prefix: string;
  /** The primary key, or else the unique keys by which other tables refer to its blank nodes. */
  readonly identity: readonly Key[];
}

const sameColumns = (left: Key, right: Key): boolean =>
  left.length === right.length && left.every((name) => right.includes(name));
const tableKey = ({ schema, name }: { schema: string; name: string }): string => JSON.stringify([schema, name]);
/** Standard quotes, which our MySQL sessions take too. */
const identifier = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** The W3C Direct Mapping (https://www.w3.org/TR/rdb-direct-mapping/). `withSchemas` puts every table's schema in its IRI. */
export function directMapping(
  described: readonly TableDescription[],
  base: string,
  withSchemas: boolean,
): DirectMapping {
  const uniquePrefix = uniqueNames('_');
  const links = described.flatMap(({ foreignKeys }) => foreignKeys);
  const tables = described.map((table): NamedTable => {
    const path = [...(withSchemas || !table.inDefaultSchema ? [table.schema] : []), table.name].map(iriSafe).join('/');
    const isReferenced = (key: Key): boolean =>
      links.some(({ references }) => tableKey(references) === tableKey(table) && sameColumns(references.columns, key));
    const prefix = uniquePrefix(/^[a-z]\w{0,40}$/i.test(table.name) ? table.name : 'table');
    const identity = table.primaryKey ? [table.primaryKey] : table.uniqueKeys.filter(isReferenced);
    return { ...table, path, iri: asFolder(base) + path, prefix, identity };
  });
  const byName = new Map(tables.map((table) => [tableKey(table), table]));
  const notes: string[] = [];
  const mappings = tables.map((table) => tableMapping(table, byName, notes));
  const head = [
    '# The W3C Direct Mapping: a subject for each row, a triple for each value, and a link for each foreign key.',
    '# Values take the natural types of their columns.',
    ...notes.map((note) => `# ${note}`),
    ...tables.map(({ prefix, iri }) => `PREFIX ${prefix}: <${iri}#>`),
  ];
  return { text: `${head.join('\n')}\n\n${mappings.join('\n;\n\n')}\n`, notes };
}

function rowNode(
  { iri, primaryKey, identity }: NamedTable,
  variableOf: (column: string) => string,
  fallback: readonly string[],
): string {
  if (primaryKey) return keyTemplate(`${iri}/`, primaryKey, variableOf);
  const nodes = [...identity.map((key) => `BNODE(STR(${keyTemplate(`${iri}/`, key, variableOf)}))`), ...fallback];
  return nodes.length > 1 ? `COALESCE(${nodes.join(', ')})` : nodes.join('');
}

/** Only integers are sure to be spelt alike on both sides: under a collation, `abc` may refer to `ABC`. */
function holdsParentKey(table: NamedTable, parent: NamedTable, { columns, references }: Link): boolean {
  const areIntegers = (owner: NamedTable, key: Key): boolean =>
    key.every((name) => owner.columns.some((column) => column.name === name && column.type === 'integer'));
  const [only, ...others] = parent.identity;
  return (
    only !== undefined &&
    others.length === 0 &&
    sameColumns(only, references.columns) &&
    areIntegers(table, columns) &&
    areIntegers(parent, only)
  );
}

function tableMapping(table: NamedTable, tables: ReadonlyMap<string, NamedTable>, notes: string[]): string {
  const bindings = new Bindings(table.columns.map(({ name }) => name));
  const predicate = (local: string): string => iriIn(table.prefix, `${table.iri}#`, local);
  const values = table.columns.map(
    ({ name }): Property => ({ predicate: predicate(iriSafe(name)), object: `?${bindings.column(name)}` }),
  );
  const subject = bindings.bind(
    rowNode(table, (column) => bindings.column(column), ['BNODE()']),
    'row',
  );
  const selected = ['t.*'];
  const joins: string[] = [];

  const joinedVariables = (parent: NamedTable, { columns, references }: Link): ((column: string) => string) => {
    const alias = `p${joins.length + 1}`;
    const conditions = columns.map(
      (name, at) => `${alias}.${identifier(references.columns[at] as string)} = t.${identifier(name)}`,
    );
    joins.push(`LEFT JOIN ${parent.sql} ${alias} ON ${conditions.join(' AND ')}`);
    return (column) => {
      const variable = bindings.name(`${alias}_${column.slice(0, 40)}`);
      selected.push(`${alias}.${identifier(column)} AS ${identifier(variable)}`);
      return variable;
    };
  };
  const links = table.foreignKeys.flatMap((link): Property[] => {
    const { columns, references } = link;
    const parent = tables.get(tableKey(references));
    if (!parent || !(parent.primaryKey || parent.identity.some((key) => sameColumns(key, references.columns)))) {
      const reason = parent ? 'by columns that are not a key' : 'which is not mapped';
      notes.push(
        `${quoted(table.name)} gets no link for ${columns.map(quoted).join(', ')}: it refers to ${quoted(references.name)}, ${reason}.`,
      );
      return [];
    }
    const variableOf = holdsParentKey(table, parent, link)
      ? (column: string): string => bindings.column(columns[references.columns.indexOf(column)] as string)
      : joinedVariables(parent, link);
    const object = bindings.bind(rowNode(parent, variableOf, []), `ref_${columns.join('_')}`);
    return [{ predicate: predicate(`ref-${columns.map(iriSafe).join(';')}`), object: `?${object}` }];
  });

  const from =
    joins.length > 0
      ? [`SELECT ${selected.join(', ')}`, `FROM ${table.sql} t`, ...joins]
      : [`SELECT * FROM ${table.sql}`];
  if (/\}\s*(?:#|TO\s*[{#])/i.test(from.join('\n'))) {
    unsupported(
      `A name in table ${quoted(table.name)} that would end an SMS2 query`,
      undefined,
      'List the table in default.mapping.exclude.tables, and map it with R2RML.',
    );
  }
  const to = subjectBlock(`?${subject}`, [{ predicate: 'a', object: `<${table.iri}>` }, ...values, ...links]);
  return mappingText({ name: table.path, kind: 'SQL', from, to, where: bindings.lines });
}
