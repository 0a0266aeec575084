import { createHash } from 'node:crypto';
import { isName } from '../../relation/conditions.js';
import type { Dialect, DialectName, Sql } from '../../relation/dialect.js';

export type FloatType = 'FLOAT' | 'DOUBLE';

/** What the engines spell differently. Every other fragment is written once, on top of these. */
interface Differences {
  lambda(parameters: readonly Sql[], body: Sql): Sql;
  readonly firstIndex: number;
  /** The function that applies a lambda to each item of a list. */
  readonly transform: Sql;
  reduce(list: Sql, initial: Sql, lambda: Sql): Sql;
  record(fields: Readonly<Record<string, Sql>>): Sql;
  joinList(list: Sql, separator: Sql): Sql;
  endsWith(text: Sql, end: Sql): Sql;
  isAscii(text: Sql): Sql;
  /** Encodes all but RFC 3986's unreserved characters. */
  percentEncode(text: Sql): Sql;
  /** Truncates towards zero. The divisor is not zero, and the quotient fits a BIGINT. */
  quotient(dividend: Sql, divisor: Sql): Sql;
  /** The type of a 38-digit integer. */
  readonly wideInteger: Sql;
  /** For two of those, with a quotient of at most 31 digits. */
  wideQuotient(dividend: Sql, divisor: Sql): Sql;
  /** NULL on overflow. */
  checked(operator: '+' | '-' | '*', left: Sql, right: Sql): Sql;
  /** At most 15 hexadecimal digits, as a BIGINT. */
  parseHex(digits: Sql): Sql;
  /** A BIGINT that is not negative, in upper-case base32hex. */
  base32(number: Sql): Sql;
  sha2(text: Sql, bits: 256 | 384 | 512): Sql;
}

const differences: Record<DialectName, Differences> = {
  duckdb: {
    lambda: (parameters, body) => `lambda ${parameters.join(', ')}: ${body}`,
    firstIndex: 1,
    transform: 'list_transform',
    reduce: (list, initial, lambda) => `list_reduce(${list}, ${lambda}, ${initial})`,
    record: (fields) => `{${Object.entries(fields).map(([name, sql]) => `'${name}': ${sql}`)}}`,
    joinList: (list, separator) => `array_to_string(${list}, ${separator})`,
    endsWith: (text, end) => `ends_with(${text}, ${end})`,
    isAscii: (text) => `strlen(${text}) = length(${text})`,
    percentEncode: (text) => `url_encode(${text})`,
    quotient: (dividend, divisor) => `CAST((${dividend}) // (${divisor}) AS BIGINT)`,
    wideInteger: 'HUGEINT',
    wideQuotient: (dividend, divisor) => `${dividend} // ${divisor}`,
    checked: (operator, left, right) => `try(${left} ${operator} ${right})`,
    parseHex: (digits) => `CAST('0x' || ${digits} AS BIGINT)`,
    base32: (number) => `to_base(${number}, 32)`,
    sha2: (text, bits) => `sha${bits}(${text})`,
  },
  spark: {
    lambda: (parameters, body) => `${parameters.length > 1 ? `(${parameters.join(', ')})` : parameters[0]} -> ${body}`,
    firstIndex: 0,
    transform: 'transform',
    reduce: (list, initial, lambda) => `aggregate(${list}, ${initial}, ${lambda})`,
    record: (fields) => `named_struct(${Object.entries(fields).map(([name, sql]) => `'${name}', ${sql}`)})`,
    joinList: (list, separator) => `array_join(${list}, ${separator})`,
    endsWith: (text, end) => `endswith(${text}, ${end})`,
    isAscii: (text) => `octet_length(${text}) = length(${text})`,
    percentEncode: (text) => `replace(replace(replace(url_encode(${text}), '+', '%20'), '%7E', '~'), '*', '%2A')`,
    quotient: (dividend, divisor) => `((${dividend}) div (${divisor}))`,
    wideInteger: 'DECIMAL(38, 0)',
    wideQuotient: (dividend, divisor) =>
      `CAST((${dividend} - ${dividend} % ${divisor}) / ${divisor} AS DECIMAL(38, 0))`,
    checked: (operator, left, right) =>
      `try_${{ '+': 'add', '-': 'subtract', '*': 'multiply' }[operator]}(${left}, ${right})`,
    parseHex: (digits) => `CAST(conv(${digits}, 16, 10) AS BIGINT)`,
    base32: (number) => `conv(CAST(${number} AS STRING), 10, 32)`,
    sha2: (text, bits) => `sha2(${text}, ${bits})`,
  },
};

export interface Primitives extends Dialect, Differences {
  asText(value: Sql): Sql;
  /** A group of the first match, or an empty text. */
  group(text: Sql, pattern: string, group: number): Sql;
  characters(text: Sql): Sql;
  /** Names a value inside `body`. Unlike `Scope.define`, it costs nothing in a CASE branch that a row does not take. */
  bind(value: Sql, body: (name: Sql) => Sql): Sql;
  map(list: Sql, body: (item: Sql) => Sql): Sql;
  /** DuckDB needs the items and the total to have one type. */
  fold(list: Sql, initial: Sql, step: (total: Sql, item: Sql) => Sql): Sql;
}

export const digest = (text: string): string => createHash('sha1').update(text).digest('hex').slice(0, 8);

export function primitives(dialect: Dialect): Primitives {
  const own = dialect.pick(differences);
  // A name is a digest of what it stands for, so an inner name can hide only an outer one with the same value.
  const map: Primitives['map'] = (list, body) => {
    const item = `x${digest(list)}`;
    return `${own.transform}(${list}, ${own.lambda([item], body(item))})`;
  };
  return {
    ...dialect,
    ...own,
    map,
    asText: (value) => `CAST(${value} AS ${dialect.textType})`,
    group: (text, pattern, group) => `regexp_extract(${text}, ${dialect.text(pattern)}, ${group})`,
    characters: (text) => `regexp_extract_all(${text}, '(?s).', 0)`,
    bind: (value, body) => (isName(value) ? body(value) : `${map(dialect.list([value]), body)}[${own.firstIndex}]`),
    fold: (list, initial, step) => {
      const [total, item] = [`t${digest(list)}`, `x${digest(list)}`];
      return own.reduce(list, initial, own.lambda([total, item], step(total, item)));
    },
  };
}

/** The result of the first condition that holds, else `otherwise`, else NULL. */
export function cases(branches: readonly (readonly [condition: Sql, result: Sql])[], otherwise?: Sql): Sql {
  const whens = branches.map(([condition, result]) => `WHEN ${condition} THEN ${result}`).join(' ');
  return `CASE ${whens}${otherwise === undefined ? '' : ` ELSE ${otherwise}`} END`;
}

export const when = (condition: Sql, result: Sql, otherwise?: Sql): Sql => cases([[condition, result]], otherwise);

export const trimStart = (text: Sql, characters: string): Sql => `trim(LEADING '${characters}' FROM ${text})`;

export const trimEnd = (text: Sql, characters: string): Sql => `trim(TRAILING '${characters}' FROM ${text})`;

export const zeros = (count: Sql): Sql => `repeat('0', CAST(greatest(${count}, 0) AS INT))`;

/** A pattern for the whole text, to use with `group` and `replaceAll`. */
export const whole = (pattern: string): string => `\\A(?:${pattern})\\z`;
