import { expr, type Scalar, type Sql } from '../../../relation/scalar.js';
import type { Scope } from '../../scope.js';
import type { Bounded } from '../value.js';

export type Size = Omit<Bounded, 'sql'>;

export type ExactFamily = 'integer' | 'decimal';

/** Spark rounds a result whose type would pass 38 digits, and adds one to a product's. */
export const mostBoundedDigits = 36;

export function sqlType({ whole, scale }: Size): Sql {
  return scale === 0 && whole <= 18 ? 'BIGINT' : `DECIMAL(${whole + scale}, ${scale})`;
}

/** Never larger than the size, even in a survey that runs before the size is proved. */
export const parseBounded = (text: Scalar, size: Size): Scalar =>
  expr`CAST(try_cast(${text} AS DECIMAL(${size.whole + size.scale}, ${size.scale})) AS ${sqlType(size)})`;

/** Whether a number's text has no more digits than the size. */
export function fitsSize(text: Scalar, { whole, scale }: Size): Scalar {
  if (scale === 0) return expr`length(${text}) <= ${whole}`;
  const point = expr`instr(${text}, '.')`;
  return expr`CASE WHEN ${point} = 0 THEN length(${text}) <= ${whole} ELSE ${point} <= ${whole + 1} AND length(${text}) - ${point} <= ${scale} END`;
}

/** Small sizes come first, since a product that stays within 18 digits is several times faster. */
export const usualSizes: Record<ExactFamily, readonly [small: Size, large: Size]> = {
  integer: [
    { whole: 7, scale: 0 },
    { whole: 18, scale: 0 },
  ],
  decimal: [
    { whole: 7, scale: 2 },
    { whole: 12, scale: 6 },
  ],
};

/** Valid numbers as an SQL number, if every row has one of the usual sizes. That saves more than asking costs. */
export function provenBounds(text: Scalar, family: ExactFamily, scope: Scope): Bounded | undefined {
  const size = usualSizes[family].find((each) => !scope.ever(expr`NOT (${fitsSize(text, each)})`));
  return size && { ...size, sql: scope.define(parseBounded(text, size)) };
}

/** The numbers in one SQL type that holds them all. Undefined if one is not bounded, or no such type is safe. */
export function inCommonSize(numbers: readonly (Bounded | undefined)[]): { size: Size; sqls: Scalar[] } | undefined {
  if (!numbers.every((number) => number !== undefined)) return undefined;
  const most = (part: keyof Size): number => Math.max(...numbers.map((number) => number[part]));
  const size = { whole: most('whole'), scale: most('scale') };
  const sqls = numbers.map(({ sql }) => expr`CAST(${sql} AS ${sqlType(size)})`);
  return size.whole + size.scale > mostBoundedDigits ? undefined : { size, sqls };
}

/** For a canonical constant. */
export function constantBounds(text: string): Bounded | undefined {
  const [whole = '', fraction = ''] = text.replace('-', '').split('.');
  const size = { whole: whole.length, scale: fraction.length };
  return size.whole + size.scale > mostBoundedDigits
    ? undefined
    : { ...size, sql: `CAST('${text}' AS ${sqlType(size)})` };
}
