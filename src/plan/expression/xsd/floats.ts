import type { DialectName, Sql } from '../../../sql/dialect.js';
import { cases, type FloatType, type Primitives, trimEnd, trimStart, when } from '../primitives.js';
import type { Datatype } from './datatype.js';
import { decimalPattern, signOf, wholePart } from './decimals.js';

export const finitePattern = `${decimalPattern}(?:[eE][+-]?\\d+)?`;

/** How many digits always survive the type, and how many always identify a value of it. */
const precision: Record<FloatType, { readonly safe: number; readonly enough: number }> = {
  FLOAT: { safe: 6, enough: 9 },
  DOUBLE: { safe: 15, enough: 17 },
};

/** The fewest digits that read back as a finite number. */
const shortestDigits: Record<DialectName, (number: Sql, type: FloatType, ops: Primitives) => Sql> = {
  duckdb: (number, _, ops) => ops.asText(number),
  // Before Java 19 the cast can give digits too many, as in 1.9999999999999998E23 for 2e23.
  spark: (number, type) => {
    const { safe, enough } = precision[type];
    const rounded = (digits: number): Sql => `format_string('%.${digits - 1}e', CAST(${number} AS DOUBLE))`;
    const shorter = Array.from({ length: enough - safe }, (_, more) => rounded(safe + more));
    return cases(
      shorter.map((text) => [`try_cast(${text} AS ${type}) = ${number}`, text]),
      rounded(enough),
    );
  },
};

/** Moves the point of a finite number's text to after its first digit, as in `7.022E1`. No digit is lost. */
export function scientific(number: Sql, ops: Primitives): Sql {
  const exponent = `coalesce(try_cast(split_part(upper(${number}), 'E', 2) AS BIGINT), 0)`;
  const magnitude = ops.bind(trimStart(`split_part(upper(${number}), 'E', 1)`, '+-'), (mantissa) =>
    ops.bind(trimStart(`replace(${mantissa}, '.', '')`, '0'), (digits) => {
      const leadingZeros = `length(replace(${mantissa}, '.', '')) - length(${digits})`;
      const power = `length(${wholePart(mantissa)}) - (${leadingZeros}) - 1 + ${exponent}`;
      return when(`${digits} = ''`, "'0.0E0'", withPower(digits, power, ops));
    }),
  );
  return `${signOf(number)} || ${magnitude}`;
}

function withPower(digits: Sql, power: Sql, ops: Primitives): Sql {
  const rest = `substr(${digits}, 2, 1) || ${trimEnd(`substr(${digits}, 3)`, '0')}`;
  return `left(${digits}, 1) || '.' || ${when(`length(${digits}) = 1`, "'0'", rest)} || 'E' || ${ops.asText(power)}`;
}

export const infinity = (type: FloatType): Sql => `CAST('Infinity' AS ${type})`;

/** The canonical form of an SQL FLOAT or DOUBLE. */
export function floatText(number: Sql, type: FloatType, ops: Primitives): Sql {
  return cases(
    [
      [`isnan(${number})`, "'NaN'"],
      [`abs(${number}) = ${infinity(type)}`, when(`${number} > 0`, "'INF'", "'-INF'")],
      // Adding or comparing would lose the sign of a zero.
      [`${number} = 0`, `${signOf(ops.asText(number))} || '0.0E0'`],
    ],
    ops.bind(shortestDigits[ops.name](number, type, ops), (digits) => scientific(digits, ops)),
  );
}

function floatType(name: 'float' | 'double', type: FloatType): Datatype {
  const canonical = (text: Sql, ops: Primitives): Sql =>
    ops.bind(`try_cast(${text} AS ${type})`, (number) => floatText(number, type, ops));
  return {
    name,
    family: name,
    pattern: `${finitePattern}|[+-]?INF|NaN`,
    canonical,
    shortcut: (text, ops) => ({
      applies: ops.matches(text, finitePattern),
      rewrite: { when: 'true', to: canonical(text, ops) },
    }),
  };
}

export const floats: readonly Datatype[] = [floatType('float', 'FLOAT'), floatType('double', 'DOUBLE')];
