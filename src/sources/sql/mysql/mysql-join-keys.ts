import type { ColumnType } from '../../../plan/table.js';
import type { Sql } from '../../../relation/scalar.js';
import type { Client, Driver, JoinSide, KeyOf } from '../vendor.js';

const numbers: readonly ColumnType[] = ['integer', 'decimal', 'boolean', 'double'];
const moments: readonly ColumnType[] = ['date', 'dateTime'];

/** What two columns of different types are compared as: the first row with the type of one, and of the other or text. */
const conversions: readonly (readonly [
  one: readonly ColumnType[],
  other: readonly ColumnType[],
  (value: Sql) => Sql,
])[] = [
  [['double'], numbers, (value) => `${value} + 0e0`],
  [numbers, numbers, (value) => `CAST(${value} AS DECIMAL(65, 30))`],
  [moments, moments, (value) => `CAST(${value} AS DATETIME(6))`],
  [['time'], [], (value) => `CAST(${value} AS TIME(6))`],
  [['binary'], [], (value) => `HEX(${value})`],
];

const illegalMixOfCollations = 1267;

export const mysqlJoinKeys: Driver['joinKeys'] = async (client, child, parent) => {
  const types = [child.column.type, parent.column.type];
  if (types.every((type) => type === 'string')) return collationKey(client, child, parent);
  // A FLOAT and a DOUBLE with the same digits differ.
  if (types[0] === types[1] && types[0] !== 'double') return undefined;
  const convert = conversions.find(
    ([one, other]) =>
      types.some((type) => one.includes(type)) && types.every((type) => [...one, ...other, 'string'].includes(type)),
  )?.[2];
  return convert && (({ value }) => ({ value: convert(value) }));
};

/** Texts are equal if their weights are, in the collation that the server picks for the two columns. */
async function collationKey(client: Client, child: JoinSide, parent: JoinSide): Promise<KeyOf | undefined> {
  const either = `COALESCE(${[child, parent].map(({ values }) => `(SELECT v FROM ${values} LIMIT 0)`).join(', ')})`;
  const [{ name } = {}] = await client.query(`SELECT COLLATION(${either}) AS name`).catch((error) => {
    if (error.errno === illegalMixOfCollations) return [];
    throw error;
  });
  if (!name || name === 'binary') return undefined;
  const collated = (text: Sql): Sql => `CONVERT(${text} USING ${name.split('_')[0]}) COLLATE ${name}`;
  const weight = (text: Sql): Sql => `WEIGHT_STRING(${collated(text)})`;
  const [{ pads } = {}] = await client.query(`SELECT ${collated("'a'")} = ${collated("'a '")} AS pads`);
  // A no-break space can weigh as much as a space.
  const unpadded = (value: Sql): Sql => `TRIM(TRAILING ${weight("' '")} FROM ${weight(`RTRIM(${value})`)})`;
  return ({ value }) => ({ value: `HEX(${pads === '1' ? unpadded(value) : weight(value)})` });
}
