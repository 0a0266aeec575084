import { expr, type Scalar, separated } from '../../../relation/scalar.js';
import { type Primitives, when } from '../primitives.js';
import type { Bounded } from '../value.js';
import { dropFinalZero, dropTrailingZeros } from '../xsd/decimals.js';
import { mostBoundedDigits, sqlType } from './bounded.js';
import { quotientPlaces } from './exact-arithmetic.js';

export const boundedText = ({ sql, scale }: Bounded, ops: Primitives): Scalar =>
  scale === 0
    ? ops.asText(sql)
    : ops.bind(ops.asText(sql), (text) => when(expr`${text} LIKE '%0'`, dropFinalZero(text), text));

/** SQL's own arithmetic, where the operands' sizes prove that it neither overflows nor rounds. */
export function boundedArithmetic(operator: '+' | '-' | '*', left: Bounded, right: Bounded): Bounded | undefined {
  const size =
    operator === '*'
      ? { whole: left.whole + right.whole, scale: left.scale + right.scale }
      : { whole: Math.max(left.whole, right.whole) + 1, scale: Math.max(left.scale, right.scale) };
  if (size.whole + size.scale > mostBoundedDigits) return undefined;
  const type = sqlType(size);
  const exactly = ({ sql, whole, scale }: Bounded): Scalar =>
    type === 'BIGINT' ? sql : expr`CAST(${sql} AS DECIMAL(${whole + scale}, ${scale}))`;
  // DuckDB keeps a result in 64 bits unless an operand has more, and Spark rounds one whose operands are too wide.
  const widen = size.whole + size.scale > 18;
  return {
    ...size,
    sql: expr`CAST(${separated(operands(left, right, widen).map(exactly), ` ${operator} `)} AS ${type})`,
  };
}

/** Gives the longer operand at least 19 digits. */
function operands(left: Bounded, right: Bounded, widen: boolean): Bounded[] {
  const longer = left.whole + left.scale >= right.whole + right.scale ? left : right;
  const whole = widen ? Math.max(longer.whole, 19 - longer.scale) : longer.whole;
  return longer === left ? [{ ...left, whole }, right] : [left, { ...right, whole }];
}

/** The canonical text of a quotient, which is NULL for a zero divisor. */
export function boundedQuotient(left: Bounded, right: Bounded, ops: Primitives): Scalar | undefined {
  const scale = Math.max(left.scale, right.scale);
  if (Math.max(left.whole, right.whole) + scale > 18) return undefined;
  const integer = (number: Bounded): Scalar => {
    const shift = { sql: `CAST(${10n ** BigInt(scale)} AS BIGINT)`, whole: scale + 1, scale: 0 };
    return expr`CAST(${scale === 0 ? number.sql : (boundedArithmetic('*', number, shift) as Bounded).sql} AS BIGINT)`;
  };
  return ops.bind(integer(left), (dividend) =>
    ops.bind(expr`nullif(${integer(right)}, 0)`, (divisor) => {
      const remainder = expr`CAST(abs(${dividend} % ${divisor}) AS ${ops.wideInteger})`;
      const fraction = ops.asText(
        ops.quotient(expr`${remainder} * ${10n ** BigInt(quotientPlaces)}`, expr`abs(${divisor})`),
      );
      const sign = when(expr`sign(${dividend}) * sign(${divisor}) < 0`, "'-'", "''");
      const whole = ops.asText(expr`abs(${ops.quotient(dividend, divisor)})`);
      return dropTrailingZeros(expr`${sign} || ${whole} || '.' || lpad(${fraction}, ${quotientPlaces}, '0')`);
    }),
  );
}
