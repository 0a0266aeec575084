import { allOf } from '../../../relation/conditions.js';
import type { Sql } from '../../../relation/dialect.js';
import { cases, type Primitives, trimEnd, trimStart, when, zeros } from '../primitives.js';
import type { Datatype } from './datatype.js';

export const decimalPattern = '[+-]?(?:\\d+(?:\\.\\d*)?|\\.\\d+)';

export const isNegative = (number: Sql): Sql => `${number} LIKE '-%'`;

export const signOf = (number: Sql): Sql => when(isNegative(number), "'-'", "''");

export const unsigned = (number: Sql): Sql => `replace(${number}, '-', '')`;

export const wholePart = (number: Sql): Sql => `split_part(${number}, '.', 1)`;

export const fractionPart = (number: Sql): Sql => `split_part(${number}, '.', 2)`;

/** For text that has a point. */
export const dropTrailingZeros = (number: Sql): Sql => trimEnd(trimEnd(number, '0'), '.');

/** `dropTrailingZeros`, for a fraction that ends in a zero. Most have only one, and trimming is slow. */
export const dropFinalZero = (number: Sql): Sql =>
  when(
    `${number} LIKE '%00' OR ${number} LIKE '%.0'`,
    dropTrailingZeros(number),
    `substr(${number}, 1, length(${number}) - 1)`,
  );

function canonicalDecimal(number: Sql, ops: Primitives): Sql {
  const bare = trimStart(when(`contains(${number}, '.')`, dropTrailingZeros(number), number), '+-0');
  return ops.bind(bare, (digits) =>
    cases(
      [
        [`${digits} = ''`, "'0'"],
        [`${digits} LIKE '.%'`, `${signOf(number)} || '0' || ${digits}`],
      ],
      `${signOf(number)} || ${digits}`,
    ),
  );
}

/** The canonical decimal with this sign and these digits, of which `point` (any integer) stand before the point. */
export function placePoint(sign: Sql, digits: Sql, point: Sql, ops: Primitives): Sql {
  const placed = ops.bind(digits, (all) =>
    ops.bind(`CAST(${point} AS INT)`, (at) =>
      when(
        `${at} <= 0`,
        `'.' || ${zeros(`-${at}`)} || ${all}`,
        `left(${all}, ${at}) || ${zeros(`${at} - length(${all})`)} || '.' || substr(${all}, ${at} + 1)`,
      ),
    ),
  );
  return ops.bind(`${sign} || ${placed}`, (number) => canonicalDecimal(number, ops));
}

/** Writes out a number that may have an exponent, without losing a digit. NULL for anything else. */
export function withoutExponent(number: Sql, ops: Primitives): Sql {
  const expanded = ops.bind(trimStart(`split_part(upper(${number}), 'E', 1)`, '+-'), (mantissa) => {
    const exponent = `coalesce(try_cast(split_part(upper(${number}), 'E', 2) AS INT), 0)`;
    const point = `length(${wholePart(mantissa)}) + ${exponent}`;
    return placePoint(signOf(number), `replace(${mantissa}, '.', '')`, point, ops);
  });
  return when(ops.matches(number, `${decimalPattern}(?:[eE][+-]?\\d{1,3})?`), expanded);
}

export const decimal: Datatype = {
  name: 'decimal',
  family: 'decimal',
  pattern: decimalPattern,
  canonical: canonicalDecimal,
  shortcut: (text, ops) => ({
    applies: ops.matches(text, '-?[1-9]\\d*(?:\\.\\d+)?|0(?:\\.\\d+)?|-0\\.0*[1-9]\\d*'),
    rewrite: { when: `${text} LIKE '%0' AND contains(${text}, '.')`, to: dropFinalZero(text) },
  }),
};

function integerType(name: string, least?: bigint, most?: bigint): Datatype {
  const within = (number: Sql): Sql[] => [
    ...(least === undefined ? [] : [`${number} >= ${least}`]),
    ...(most === undefined ? [] : [`${number} <= ${most}`]),
  ];
  const isLimited = least !== undefined || most !== undefined;
  // Past 38 digits only the sign matters.
  const huge = (text: Sql): Sql => when(isNegative(text), String(least === undefined), String(most === undefined));
  return {
    name,
    family: 'integer',
    pattern: '[+-]?\\d+',
    restriction: isLimited
      ? (text, ops) => `coalesce(${allOf(within(`try_cast(${text} AS ${ops.wideInteger})`))}, ${huge(text)})`
      : undefined,
    canonical: canonicalDecimal,
    shortcut: (text, ops) => {
      const number = `try_cast(${text} AS BIGINT)`;
      return { applies: allOf([`${ops.asText(number)} = ${text}`, ...within(number)]) };
    },
  };
}

const widths = { Long: 64n, Int: 32n, Short: 16n, Byte: 8n };

export const integers: readonly Datatype[] = [
  integerType('integer'),
  integerType('nonNegativeInteger', 0n),
  integerType('positiveInteger', 1n),
  integerType('nonPositiveInteger', undefined, 0n),
  integerType('negativeInteger', undefined, -1n),
  ...Object.entries(widths).flatMap(([name, bits]) => [
    integerType(name.toLowerCase(), -(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n),
    integerType(`unsigned${name}`, 0n, 2n ** bits - 1n),
  ]),
];
