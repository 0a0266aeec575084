import type { Scalar } from '../../../relation/scalar.js';
import { expr } from '../../../relation/scalar.js';
import { cases, type Primitives, when } from '../primitives.js';
import type { Datatype } from '../xsd/datatype.js';
import { withoutExponent } from '../xsd/decimals.js';
import { type Spelling, space, trimmed } from './spelling.js';

export type Mark = '.' | ',';

const groupers = (mark: Mark): string[] => [mark === '.' ? ',' : '.', ' \\x{A0}\\x{202F}', "'\\x{2019}"];

/** With a sign before it, or negative as accountants write it: `(42.10)` and `7.50-`. */
export const signed = (number: string): string =>
  `${space}*(?:[+\\x{2212}-]?(?:${number})|\\((?:${number})\\)|(?:${number})[\\x{2212}-])${space}*`;

export function readsWith(mark: Mark, text: Scalar, ops: Primitives): Scalar {
  const fraction = mark === '.' ? '\\.\\d*' : ',\\d+';
  const grouped = groupers(mark).map((grouper) => `(?:[${grouper}]\\d{3}){1,20}`);
  const plain = `(?:\\d+(?:${fraction})?|[${mark}]\\d+)(?:[eE][+-]?\\d+)?`;
  return ops.matches(text, signed(`${plain}|[1-9]\\d{0,2}(?:${grouped.join('|')})(?:${fraction})?`));
}

/** Reads numbers with this decimal mark, and with thousands grouped by the other, a space or an apostrophe. */
export function markedNumber(mark: Mark, { family }: Datatype, ops: Primitives): Spelling['respell'] {
  return (text) => {
    const ungrouped = expr`translate(${ops.replaceAll(text, `[${groupers(mark).join('')})]|${space}`, '')}, ',\u2212(', '.--')`;
    const number = ops.replaceAll(ungrouped, '\\A(.*)-\\z', '-$1');
    const reads = readsWith(mark, text, ops);
    if (family !== 'float' && family !== 'double') {
      return when(
        reads,
        ops.bind(number, (plain) => withoutExponent(plain, ops)),
      );
    }
    const word = expr`lower(${trimmed(text, ops)})`;
    return cases([
      [reads, number],
      [ops.matches(word, '\\+?inf(?:inity)?'), "'INF'"],
      [ops.matches(word, '-inf(?:inity)?'), "'-INF'"],
      [ops.matches(word, '[+-]?nan'), "'NaN'"],
    ]);
  };
}

/** Padded integers, and decimals whose only oddity is a comma. */
function usualNumber(mark: Mark, { family }: Datatype, ops: Primitives): Spelling['usually'] {
  return (text) => {
    if (family === 'integer') {
      const digits = ops.asText(expr`try_cast(split_part(${text}, '${mark}', 1) AS BIGINT)`);
      return when(ops.matches(text, ` *-?\\d{1,18}(?:[${mark}]00?)? *`), digits);
    }
    if (mark === ',') {
      return when(expr`NOT contains(${text}, '.') AND ${text} NOT LIKE '%,'`, expr`replace(${text}, ',', '.')`);
    }
    return when(ops.matches(text, '-?[1-9]\\d{0,2}(?:,\\d{3}){1,5}\\.\\d+'), expr`replace(${text}, ',', '')`);
  };
}

export const numberSpelling = (mark: Mark, datatype: Datatype, ops: Primitives): Spelling => ({
  respell: markedNumber(mark, datatype, ops),
  usually: usualNumber(mark, datatype, ops),
});
