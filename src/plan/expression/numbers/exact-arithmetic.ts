import type { Sql } from '../../../relation/dialect.js';
import { type Primitives, trimStart, when, zeros } from '../primitives.js';
import { fractionPart, isNegative, placePoint, signOf, unsigned, wholePart } from '../xsd/decimals.js';

export type Operator = '+' | '-' | '*' | '/';

export const mostDigits = 38;

/** Where a quotient is cut off, unless the dividend has more. */
export const quotientPlaces = 18;

const scaleOf = (number: Sql): Sql => `length(${fractionPart(number)})`;

const withoutPoint = (number: Sql): Sql => `replace(${number}, '.', '')`;

/** NULL past 38 digits on both engines, though DuckDB's own integer reaches a little further. */
const wide = (digits: Sql, ops: Primitives): Sql =>
  `CAST(try_cast(${digits} AS DECIMAL(${mostDigits}, 0)) AS ${ops.wideInteger})`;

const quotientSign = (left: Sql, right: Sql): Sql =>
  when(`(${isNegative(left)}) <> (${isNegative(right)})`, "'-'", "''");

/** The digits of a canonical decimal, but for a zero before its point. */
const digitCount = (number: Sql): Sql => `length(${withoutPoint(trimStart(number, '-0'))})`;

/**
 * Arithmetic on two canonical decimals whose digits may stand anywhere around the point, which no one SQL type allows.
 * NULL past 38 digits, and for a zero divisor.
 */
export function exactArithmetic(operator: Operator, left: Sql, right: Sql, ops: Primitives): Sql {
  const result = operator === '/' ? longDivision(left, right, ops) : scaledArithmetic(operator, left, right, ops);
  const fits = (number: Sql): Sql => `${digitCount(number)} <= ${mostDigits}`;
  return when(
    `${fits(left)} AND ${fits(right)}`,
    ops.bind(result, (number) => when(fits(number), number)),
  );
}

/** Works on the digits as integers, then puts the point back. */
function scaledArithmetic(operator: '+' | '-' | '*', left: Sql, right: Sql, ops: Primitives): Sql {
  const isProduct = operator === '*';
  const scale = isProduct ? `${scaleOf(left)} + ${scaleOf(right)}` : `greatest(${scaleOf(left)}, ${scaleOf(right)})`;
  const integer = (number: Sql): Sql => {
    const padding = isProduct ? "''" : zeros(`${scale} - ${scaleOf(number)}`);
    return wide(`${withoutPoint(number)} || ${padding}`, ops);
  };

  return ops.bind(ops.asText(wide(ops.checked(operator, integer(left), integer(right)), ops)), (total) =>
    placePoint(signOf(total), unsigned(total), `length(${unsigned(total)}) - (${scale})`, ops),
  );
}

/** Brings down one digit. Gives the next digit of the quotient, a space and the new remainder. */
function divisionStep(remainder: Sql, digit: Sql, divisor: Sql, ops: Primitives): Sql {
  const outcome = (next: Sql, rest: Sql): Sql => `${ops.asText(next)} || ' ' || ${ops.asText(rest)}`;
  const direct = ops.bind(wide(`${remainder} || ${digit}`, ops), (part) =>
    outcome(ops.quotient(part, divisor), `${part} % ${divisor}`),
  );
  // Under a divisor of 38 digits the part can have 39. Dividing without their last digits guesses right, or one high.
  const head = wide(`left(${ops.asText(divisor)}, ${mostDigits - 1})`, ops);
  const guessed = ops.bind(ops.quotient(wide(remainder, ops), head), (guess) =>
    ops.bind(`${wide(remainder, ops)} % ${head} * 10 + ${wide(digit, ops)} - ${guess} * (${divisor} % 10)`, (rest) =>
      when(`${rest} < 0`, outcome(`${guess} - 1`, `${rest} + ${divisor}`), outcome(guess, rest)),
    ),
  );
  return when(`length(${remainder}) = ${mostDigits}`, guessed, direct);
}

/** Goes one digit at a time where the dividend, with its added places, is too long for the engine's own division. */
function longDivision(left: Sql, right: Sql, ops: Primitives): Sql {
  const places = `greatest(${quotientPlaces}, ${scaleOf(left)})`;
  const padded = `${withoutPoint(unsigned(left))} || ${zeros(`${places} + ${scaleOf(right)} - ${scaleOf(left)}`)}`;
  // The running total is the quotient so far, a space and the remainder.
  const stepwise = (dividend: Sql, divisor: Sql): Sql =>
    ops.fold(
      ops.characters(dividend),
      "' 0'",
      (total, digit) =>
        `split_part(${total}, ' ', 1) || ${divisionStep(`split_part(${total}, ' ', 2)`, digit, divisor, ops)}`,
    );
  const digits = ops.bind(`nullif(${wide(withoutPoint(unsigned(right)), ops)}, 0)`, (divisor) =>
    ops.bind(padded, (dividend) =>
      when(
        `length(${dividend}) <= ${mostDigits} AND length(${dividend}) - length(${ops.asText(divisor)}) <= 30`,
        ops.asText(ops.wideQuotient(wide(dividend, ops), divisor)),
        `split_part(${stepwise(dividend, divisor)}, ' ', 1)`,
      ),
    ),
  );
  const quotient = ops.bind(digits, (all) => placePoint("''", all, `length(${all}) - ${places}`, ops));
  return ops.bind(quotient, (number) => {
    const whole = `length(${wholePart(number)})`;
    const kept = `left(${withoutPoint(number)}, CAST(${mostDigits} + ${when(`${number} LIKE '0%'`, '1', '0')} AS INT))`;
    return when(`${whole} <= ${mostDigits}`, placePoint(quotientSign(left, right), kept, whole, ops));
  });
}
