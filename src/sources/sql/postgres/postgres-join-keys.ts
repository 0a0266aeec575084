import type { Sql } from '../../../relation/scalar.js';
import type { Client, Driver, JoinSide, KeyOf } from '../vendor.js';

interface ComparedType {
  readonly name: string;
  /** As in `pg_type.typcategory`. */
  readonly category: string;
  /** Whether its collation holds only equal bytes to be equal. */
  readonly isDeterministic: boolean;
}

/** Each value of these has one text. */
const exactTypes = ['uuid', 'bool', 'bytea', 'date', 'time', 'timestamp', 'timestamptz'];
const textTypes = ['text', 'varchar', 'name', 'bpchar'];
/** Numbers, dates and strings, which compare across types. */
const mixingCategories = ['N', 'D', 'S'];
const enumCategory = 'E';

export const postgresJoinKeys: Driver['joinKeys'] = async (client, child, parent) => {
  const [left, right] = [await comparedType(client, child), await comparedType(client, parent)];
  const names = [left.name, right.name];
  if (left.name !== right.name) {
    // PostgreSQL has no `=` for these, so their text decides.
    if (left.category !== right.category || !mixingCategories.includes(left.category)) return undefined;
  } else if (exactTypes.includes(left.name) || left.category === enumCategory) return undefined;
  else if (left.name === 'citext') return ({ value }) => ({ value: `lower(CAST(${value} AS text) COLLATE "default")` });
  if (!left.isDeterministic || !right.isDeterministic || !names.every((name) => textTypes.includes(name)))
    return firstSpelling(child, parent);
  if (!names.includes('bpchar')) return undefined;
  // The cast strips the padding of CHAR(n). A VARCHAR is compared with it as CHAR, and TEXT is not.
  const text = (value: Sql): Sql => `CAST(${value} AS text)`;
  return ({ value }) => ({ value: names.includes('varchar') ? `rtrim(${text(value)})` : text(value) });
};

async function comparedType(client: Client, { values }: JoinSide): Promise<ComparedType> {
  // COALESCE turns a domain into its base type.
  const [row] = await client.query(`SELECT typname, typcategory, NOT EXISTS (
  SELECT FROM pg_catalog.pg_collation WHERE NOT collisdeterministic AND pg_collation_for(CAST(v AS text)) COLLATE "C"
    IN (quote_ident(collname), format('%s.%I', CAST(collnamespace AS regnamespace), collname))) AS is_deterministic
FROM (SELECT COALESCE((SELECT v FROM ${values} LIMIT 0), NULL) AS v) AS probe
JOIN pg_catalog.pg_type ON oid = pg_typeof(v)`);
  return {
    name: row?.typname as string,
    category: row?.typcategory as string,
    isDeterministic: row?.is_deterministic === 't',
  };
}

/**
 * For any type and collation: the server groups the values of both columns, and each takes the first spelling of its
 * group. Only the values that are spelled otherwise are kept, in an object that the server builds once.
 */
function firstSpelling(child: JoinSide, parent: JoinSide): KeyOf {
  const spelling = (value: Sql): Sql => `CAST(${value} AS text) COLLATE "C"`;
  const both = [child, parent].map(({ values }) => `SELECT ${spelling('v')} AS spelling, v FROM ${values}`);
  const others = `SELECT jsonb_object_agg(spelling, first) FROM (
SELECT spelling, min(spelling) OVER (PARTITION BY v) AS first FROM (${both.join(' UNION ')}) AS spelled) AS grouped
WHERE spelling <> first`;
  return ({ value }) => ({ value: `coalesce((${others}) ->> (${spelling(value)}), ${spelling(value)})`, scans: true });
}
