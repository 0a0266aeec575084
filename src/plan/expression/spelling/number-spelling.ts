import type { Sql } from '../../../sql/dialect.js';
import type { ExpressionContext } from '../context.js';
import { cases, type Primitives, primitives, when } from '../primitives.js';
import type { Datatype } from '../xsd/datatype.js';
import { withoutExponent } from '../xsd/decimals.js';
import { type Spelling, space, trimmed } from './spelling.js';

type Mark = '.' | ',';

const groupers = (mark: Mark): string => `[${mark === '.' ? ',' : '.'} '\\x{A0}\\x{202F}\\x{2019}]`;

function readsWith(mark: Mark, text: Sql, ops: Primitives): Sql {
  const digits = `(?:\\d+|[1-9]\\d{0,2}(?:${groupers(mark)}\\d{3}){1,20})`;
  const number = `[+\\x{2212}-]?(?:${digits}(?:[${mark}]\\d*)?|[${mark}]\\d+)(?:[eE][+-]?\\d+)?`;
  return ops.matches(text, `${space}*${number}${space}*`);
}

/** Reads numbers with this decimal mark, and with thousands grouped by the other, a space or an apostrophe. */
export function markedNumber(mark: Mark, { family }: Datatype, ops: Primitives): Spelling['respell'] {
  return (text) => {
    const ungrouped = ops.replaceAll(text, `${groupers(mark)}|${space}`, '');
    const number = `translate(${ungrouped}, ',\u2212', '.-')`;
    const reads = readsWith(mark, text, ops);
    if (family !== 'float' && family !== 'double') {
      return when(
        reads,
        ops.bind(number, (plain) => withoutExponent(plain, ops)),
      );
    }
    const word = `lower(${trimmed(text, ops)})`;
    return cases([
      [reads, number],
      [ops.matches(word, '\\+?inf(?:inity)?'), "'INF'"],
      [ops.matches(word, '-inf(?:inity)?'), "'-INF'"],
      [ops.matches(word, '[+-]?nan'), "'NaN'"],
    ]);
  };
}

/** Padded integers, and decimals whose only oddity is a comma. `1.000` is left to the slow path, as it can be 1000. */
function usualNumber(mark: Mark, { family }: Datatype, ops: Primitives): Spelling['usually'] {
  return (text) => {
    if (family === 'integer') {
      const digits = ops.asText(`try_cast(split_part(${text}, '${mark}', 1) AS BIGINT)`);
      return when(ops.matches(text, ` *-?\\d{1,18}(?:[${mark}]00?)? *`), digits);
    }
    if (mark === ',') return when(`NOT contains(${text}, '.')`, `replace(${text}, ',', '.')`);
    return when(ops.matches(text, '-?[1-9]\\d{0,2}(?:,\\d{3}){1,5}\\.\\d+'), `replace(${text}, ',', '')`);
  };
}

/** Settles the column's decimal mark, from `csv.decimal` or from the values that only one mark can read. */
export function numberSpelling(text: Sql, datatype: Datatype, { scope, decimalMark }: ExpressionContext): Spelling {
  const ops = primitives(scope.dialect);
  const readsOnlyWith = (mark: Mark, other: Mark): Sql =>
    when(
      `contains(${text}, ',') OR contains(${text}, '.')`,
      `${readsWith(mark, text, ops)} AND NOT ${readsWith(other, text, ops)}`,
    );
  const hasPoint = decimalMark ? decimalMark === '.' : scope.ever(readsOnlyWith('.', ','));
  const hasComma = decimalMark ? decimalMark === ',' : scope.ever(readsOnlyWith(',', '.'));
  if (hasPoint !== hasComma) {
    const [mark, other] = hasComma ? ([',', '.'] as const) : (['.', ','] as const);
    return {
      respell: markedNumber(mark, datatype, ops),
      usually: usualNumber(mark, datatype, ops),
      misleads: hasComma ? `contains(${text}, '.')` : undefined,
      doubts: decimalMark && [{ when: readsOnlyWith(other, mark), reason: `does not fit csv.decimal=${mark}` }],
    };
  }
  const twoMeanings = (mark: string): Sql => ops.matches(text, `${space}*[+-]?[1-9]\\d{0,2}${mark}\\d{3}${space}*`);
  const respell = markedNumber('.', datatype, ops);
  // With no comma in sight, 1.234 is what XSD says it is. As an integer, though, 1.000 could be 1 or 1000.
  const doubtful = hasComma
    ? `(${twoMeanings('\\.')} OR contains(${text}, ',') AND (${readsWith(',', text, ops)} OR ${readsWith('.', text, ops)}))`
    : twoMeanings(datatype.family === 'integer' ? '[.,]' : ',');
  const problem = hasComma
    ? 'is in a column that has both "." and "," as decimal marks'
    : 'has two meanings, and its column does not settle the decimal mark';
  return {
    respell: (given) => when(`NOT ${doubtful}`, respell(given)),
    usually: hasComma ? undefined : usualNumber('.', datatype, ops),
    misleads: hasComma ? twoMeanings('\\.') : undefined,
    doubts: [{ when: doubtful, reason: `${problem}: set csv.decimal to "." or ","` }],
  };
}
