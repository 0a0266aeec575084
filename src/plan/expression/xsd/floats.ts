import type { DialectName, Sql } from '../../../relation/dialect.js';
import { cases, type FloatType, type Primitives, trimEnd, trimStart, when } from '../primitives.js';
import type { Datatype } from './datatype.js';
import { decimalPattern, isNegative } from './decimals.js';

/** How many digits always survive the type, how many always identify a value of it, and its least normal value. */
const precision: Record<FloatType, { readonly safe: number; readonly enough: number; readonly normal: Sql }> = {
  FLOAT: { safe: 6, enough: 9, normal: '1.2e-38' },
  DOUBLE: { safe: 15, enough: 17, normal: '2.3e-308' },
};

export const hasExponent = (number: Sql): Sql => `(contains(${number}, 'e') OR contains(${number}, 'E'))`;

/** Such a number's digits are already the fewest that identify it. */
function isShort(number: Sql, type: FloatType): Sql {
  const { safe } = precision[type];
  return `(length(${number}) <= ${safe} OR length(${number}) = ${safe + 1} AND contains(${number}, '.')) AND NOT ${hasExponent(number)}`;
}

/** The fewest digits that read back as a finite number. */
const shortestDigits: Record<DialectName, (number: Sql, type: FloatType, ops: Primitives) => Sql> = {
  duckdb: (number, _, ops) => ops.asText(number),
  // Before Java 19 the cast can give digits too many, as in 1.9999999999999998E23 for 2e23.
  spark: (number, type, ops) => {
    const { safe, enough, normal } = precision[type];
    const places = `sequence(${when(`abs(${number}) < ${normal}`, '0', String(safe - 1))}, ${enough - 1})`;
    const rounded = ops.map(
      places,
      (count) => `format_string('%.' || ${ops.asText(count)} || 'e', CAST(${number} AS DOUBLE))`,
    );
    const fewest = `get(filter(${rounded}, digits -> try_cast(digits AS ${type}) = ${number}), 0)`;
    return ops.bind(ops.asText(number), (digits) => when(isShort(digits, type), digits, fewest));
  },
};

/** `scientific`, for a number with no sign and no exponent of its own. Trimming is slow, so it is done only on need. */
function magnitude(number: Sql, shift: Sql, ops: Primitives): Sql {
  const isLarge = `${number} >= '1'`;
  return ops.bind(when(isLarge, `replace(${number}, '.', '')`, trimStart(number, '0.')), (digits) => {
    const power = cases(
      [
        [`NOT ${isLarge}`, `length(${digits}) - length(${number}) + 1`],
        [`length(${digits}) = length(${number})`, `length(${number}) - 1`],
      ],
      `instr(${number}, '.') - 2`,
    );
    const fraction = cases(
      [
        [`length(${digits}) = 1`, "'0'"],
        [`${digits} LIKE '%0'`, `substr(${digits}, 2, 1) || ${trimEnd(`substr(${digits}, 3)`, '0')}`],
      ],
      `substr(${digits}, 2)`,
    );
    const written = `concat(substr(${digits}, 1, 1), '.', ${fraction}, 'E', ${ops.asText(power + shift)})`;
    return cases([
      [`${digits} <> ''`, written],
      [`${digits} = ''`, "'0.0E0'"],
    ]);
  });
}

const signed = (number: Sql, shift: Sql, ops: Primitives): Sql =>
  when(isNegative(number), `'-' || ${magnitude(`substr(${number}, 2)`, shift, ops)}`, magnitude(number, shift, ops));

/** Moves the point of a number, written as in JSON, to after its first digit: `7.022E1`. No digit is lost. */
export function scientific(number: Sql, ops: Primitives): Sql {
  const part = (at: number): Sql => `split_part(upper(${number}), 'E', ${at})`;
  return ops.bind(when(hasExponent(number), part(1), number), (mantissa) =>
    signed(mantissa, ` + ${when(`length(${mantissa}) < length(${number})`, `try_cast(${part(2)} AS INT)`, '0')}`, ops),
  );
}

/** `scientific`, at half the cost, for a number of at least 1 with a point and no zero to drop. */
function shiftPoint(number: Sql, ops: Primitives): Sql {
  const point = `instr(${number}, '.')`;
  const moved = (whole: Sql, after: Sql, power: Sql): Sql =>
    `concat(substr(${number}, 1, 1), '.', substr(${number}, 2, ${whole}), substr(${number}, ${after}), ${power})`;
  return cases(
    [
      [`${point} = 3`, moved('1', '4', "'E1'")],
      [`${point} = 2`, `${number} || 'E0'`],
    ],
    moved(`${point} - 2`, `${point} + 1`, `'E', ${ops.asText(`${point} - 2`)}`),
  );
}

export const infinity = (type: FloatType): Sql => `CAST('Infinity' AS ${type})`;

/** The canonical form of an SQL FLOAT or DOUBLE. */
export function floatText(number: Sql, type: FloatType, ops: Primitives): Sql {
  return cases([
    [`isnan(${number})`, "'NaN'"],
    [`abs(${number}) = ${infinity(type)}`, when(`${number} > 0`, "'INF'", "'-INF'")],
    [
      `${number} IS NOT NULL`,
      ops.bind(ops.pick(shortestDigits)(number, type, ops), (digits) => scientific(digits, ops)),
    ],
  ]);
}

function floatType(name: 'float' | 'double', type: FloatType): Datatype {
  const canonical = (text: Sql, ops: Primitives): Sql =>
    ops.bind(`try_cast(${text} AS ${type})`, (number) => floatText(number, type, ops));
  return {
    name,
    family: name,
    pattern: `${decimalPattern}(?:[eE][+-]?\\d+)?|[+-]?INF|NaN`,
    canonical,
    shortcut: (text, ops) => {
      const isOrdinary = `${text} >= '1' AND contains(${text}, '.') AND ${text} NOT LIKE '%0'`;
      const short = when(isOrdinary, shiftPoint(text, ops), signed(text, '', ops));
      return {
        applies: ops.matches(text, '-?(?:0|[1-9]\\d*)(?:\\.\\d+)?(?:[eE][+-]?\\d+)?'),
        rewrite: { when: 'true', to: when(isShort(text, type), short, canonical(text, ops)) },
      };
    },
  };
}

export const floats: readonly Datatype[] = [floatType('float', 'FLOAT'), floatType('double', 'DOUBLE')];
