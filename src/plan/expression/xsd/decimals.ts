import { allOf } from '../../../relation/conditions.js';
import { expr, type Scalar } from '../../../relation/scalar.js';
import { cases, type Primitives, trimEnd, trimStart, when, zeros } from '../primitives.js';
import type { Datatype } from './datatype.js';

export const decimalPattern = '[+-]?(?:\\d+(?:\\.\\d*)?|\\.\\d+)';

export const isNegative = (number: Scalar): Scalar => expr`${number} LIKE '-%'`;

export const signOf = (number: Scalar): Scalar => when(isNegative(number), "'-'", "''");

export const unsigned = (number: Scalar): Scalar => expr`replace(${number}, '-', '')`;

export const wholePart = (number: Scalar): Scalar => expr`split_part(${number}, '.', 1)`;

export const fractionPart = (number: Scalar): Scalar => expr`split_part(${number}, '.', 2)`;

/** For text that has a point. */
export const dropTrailingZeros = (number: Scalar): Scalar => trimEnd(trimEnd(number, '0'), '.');

/** `dropTrailingZeros`, for a fraction that ends in a zero. Most have only one, and trimming is slow. */
export const dropFinalZero = (number: Scalar): Scalar =>
  when(
    expr`${number} LIKE '%00' OR ${number} LIKE '%.0'`,
    dropTrailingZeros(number),
    expr`substr(${number}, 1, length(${number}) - 1)`,
  );

function canonicalDecimal(number: Scalar, ops: Primitives): Scalar {
  const bare = trimStart(when(expr`contains(${number}, '.')`, dropTrailingZeros(number), number), '+-0');
  return ops.bind(bare, (digits) =>
    cases(
      [
        [expr`${digits} = ''`, "'0'"],
        [expr`${digits} LIKE '.%'`, expr`${signOf(number)} || '0' || ${digits}`],
      ],
      expr`${signOf(number)} || ${digits}`,
    ),
  );
}

/** The canonical decimal with this sign and these digits, of which `point` (any integer) stand before the point. */
export function placePoint(sign: Scalar, digits: Scalar, point: Scalar, ops: Primitives): Scalar {
  const placed = ops.bind(digits, (all) =>
    ops.bind(expr`CAST(${point} AS INT)`, (at) =>
      when(
        expr`${at} <= 0`,
        expr`'.' || ${zeros(expr`-${at}`)} || ${all}`,
        expr`left(${all}, ${at}) || ${zeros(expr`${at} - length(${all})`)} || '.' || substr(${all}, ${at} + 1)`,
      ),
    ),
  );
  return ops.bind(expr`${sign} || ${placed}`, (number) => canonicalDecimal(number, ops));
}

/** Writes out a number that may have an exponent, without losing a digit. NULL for anything else. */
export function withoutExponent(number: Scalar, ops: Primitives): Scalar {
  const expanded = ops.bind(trimStart(expr`split_part(upper(${number}), 'E', 1)`, '+-'), (mantissa) => {
    const exponent = expr`coalesce(try_cast(split_part(upper(${number}), 'E', 2) AS INT), 0)`;
    const point = expr`length(${wholePart(mantissa)}) + ${exponent}`;
    return placePoint(signOf(number), expr`replace(${mantissa}, '.', '')`, point, ops);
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
    rewrite: { when: expr`${text} LIKE '%0' AND contains(${text}, '.')`, to: dropFinalZero(text) },
  }),
};

function integerType(name: string, least?: bigint, most?: bigint): Datatype {
  const within = (number: Scalar): Scalar[] => [
    ...(least === undefined ? [] : [expr`${number} >= ${least}`]),
    ...(most === undefined ? [] : [expr`${number} <= ${most}`]),
  ];
  const isLimited = least !== undefined || most !== undefined;
  // Past 38 digits only the sign matters.
  const huge = (text: Scalar): Scalar =>
    when(isNegative(text), String(least === undefined), String(most === undefined));
  return {
    name,
    family: 'integer',
    pattern: '[+-]?\\d+',
    restriction: isLimited
      ? (text, ops) => expr`coalesce(${allOf(within(expr`try_cast(${text} AS ${ops.wideInteger})`))}, ${huge(text)})`
      : undefined,
    canonical: canonicalDecimal,
    shortcut: (text, ops) => {
      const number = expr`try_cast(${text} AS BIGINT)`;
      return { applies: allOf([expr`${ops.asText(number)} = ${text}`, ...within(number)]) };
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
