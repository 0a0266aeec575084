import { expr, type Scalar } from '../../../relation/scalar.js';
import { cases, type Primitives, when } from '../primitives.js';
import type { Datatype } from '../xsd/datatype.js';
import { withoutExponent } from '../xsd/decimals.js';
import { type Spelling, space, trimmed } from './spelling.js';

export type Mark = '.' | ',';

const groupers = (mark: Mark): string[] => [mark === '.' ? ',' : '.', ' \\x{A0}\\x{202F}', "'\\x{2019}"];

/** Digits with this decimal mark. With `mayEndInPoint`, also `12.`, which is twelve whatever the mark is. */
function unsigned(mark: Mark, mayEndInPoint: boolean): string {
  const fraction = mark === '.' && mayEndInPoint ? '\\.\\d*' : `[${mark}]\\d+`;
  const grouped = groupers(mark).map((grouper) => `(?:[${grouper}]\\d{3}){1,20}`);
  const plain = `(?:\\d+(?:${fraction}${mayEndInPoint ? '|\\.' : ''})?|[${mark}]\\d+)(?:[eE][+-]?\\d+)?`;
  return `(?:${plain}|[1-9]\\d{0,2}(?:${grouped.join('|')})(?:${fraction})?)`;
}

/** With a sign before it, or negative as accountants write it: `(42.10)` and `7.50-`, but not the price `12.-`. */
export function readsWith(mark: Mark, text: Scalar, ops: Primitives): Scalar {
  const number = unsigned(mark, true);
  const signed = `[+\\x{2212}-]?${number}|\\(${number}\\)|${unsigned(mark, false)}[\\x{2212}-]`;
  return ops.matches(text, `${space}*(?:${signed})${space}*`);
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
function usualNumber(mark: Mark, { family }: Datatype, ops: Primitives): Spelling['respell'] {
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

export const numberSpelling = (
  mark: Mark,
  datatype: Datatype,
  ops: Primitives,
): Required<Pick<Spelling, 'respell' | 'usually'>> => ({
  respell: markedNumber(mark, datatype, ops),
  usually: usualNumber(mark, datatype, ops),
});
