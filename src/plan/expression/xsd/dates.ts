import { expr, type Scalar } from '../../../relation/scalar.js';
import { cases, type Primitives, when } from '../primitives.js';
import type { Datatype, XsdFamily } from './datatype.js';

const year = '-?(?:[1-9]\\d{4,8}|\\d{4})';
const month = '(?:0[1-9]|1[0-2])';
const day = '(?:0[1-9]|[12]\\d|3[01])';
const everyYearsDay = `(?:${month}-(?:0[1-9]|1\\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)`;
const leapEnding = '(?:\\d\\d(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)';
const date = `(?:${year}-${everyYearsDay}|-?(?:[1-9]\\d{0,4})?${leapEnding}-02-29)`;
const clock = '(?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d';
const time = `(?:${clock}(?:\\.\\d+)?|24:00:00(?:\\.0+)?)`;
const zone = '(?:Z|[+-](?:(?:0\\d|1[0-3]):[0-5]\\d|14:00))';

const commonDate = `(?:\\d{4}-${everyYearsDay}|${leapEnding}-02-29)`;
const commonZone = '(?:Z|\\+00(?::00)?|[+-](?:0[1-9]|1[0-3]):[0-5]\\d)';

/** `Z`, `+02:00` or an empty text. */
export const zoneOf = (text: Scalar, ops: Primitives): Scalar => ops.group(text, '(Z|[+-]\\d\\d:\\d\\d)\\z', 1);

export const withoutZone = (text: Scalar, ops: Primitives): Scalar =>
  ops.replaceAll(text, '(?:Z|[+-]\\d\\d:\\d\\d)\\z', '');

const canonicalZone = (text: Scalar, ops: Primitives): Scalar => ops.replaceAll(text, '[+-]00:00\\z', 'Z');

const canonicalYear = (text: Scalar, ops: Primitives): Scalar =>
  ops.replaceAll(canonicalZone(text, ops), '\\A-0000', '0000');

const canonicalFraction = (text: Scalar, ops: Primitives): Scalar =>
  ops.replaceAll(text, '(?:(\\.\\d*[1-9])|\\.)0*([Z+-]|\\z)', '$1$2');

function canonicalDateTime(text: Scalar, ops: Primitives): Scalar {
  return ops.bind(canonicalFraction(canonicalYear(text, ops), ops), (tidy) => {
    const nextDay = ops.asText(expr`try_cast(left(${tidy}, 10) AS DATE) + 1`);
    return cases([
      [expr`NOT contains(${tidy}, 'T24')`, tidy],
      [
        expr`substr(${tidy}, 11, 1) = 'T' AND ${tidy} BETWEEN '0001' AND '9999-12-31'`,
        expr`${nextDay} || 'T00' || substr(${tidy}, 14)`,
      ],
    ]);
  });
}

const dateTime: Datatype = {
  name: 'dateTime',
  family: 'dateTime',
  pattern: `${date}T${time}${zone}?`,
  canonical: canonicalDateTime,
  shortcut: (text, ops) => {
    const zoned = cases(
      [
        [expr`${text} LIKE '%+00'`, expr`replace(${text}, '+00', 'Z')`],
        [expr`${text} LIKE '%+00:00'`, expr`replace(${text}, '+00:00', 'Z')`],
      ],
      text,
    );
    const hasZeros = expr`contains(${text}, '.') AND ${ops.finds(text, '\\.\\d*0(?:[Z+-]|\\z)')}`;

    return {
      applies: ops.matches(text, `${commonDate}[T ]${clock}(?:\\.\\d+)?${commonZone}?`),
      rewrite: {
        when: expr`length(${text}) > 20 OR contains(${text}, ' ')`,
        to: expr`replace(${when(hasZeros, canonicalFraction(zoned, ops), zoned)}, ' ', 'T')`,
      },
    };
  },
};

const partialDate = (name: XsdFamily, pattern: string): Datatype => ({
  name,
  family: name,
  pattern: `${pattern}${zone}?`,
  canonical: canonicalYear,
  shortcut: (text, ops) => ({ applies: expr`${ops.matches(text, pattern)} AND ${text} NOT LIKE '-0%'` }),
});

export const dates: readonly Datatype[] = [
  dateTime,
  { ...dateTime, name: 'dateTimeStamp', pattern: `${date}T${time}${zone}`, shortcut: undefined },
  { ...partialDate('date', date), shortcut: (text, ops) => ({ applies: ops.matches(text, commonDate) }) },
  {
    name: 'time',
    family: 'time',
    pattern: `${time}${zone}?`,
    canonical: (text, ops) => ops.replaceAll(canonicalFraction(canonicalZone(text, ops), ops), '\\A24', '00'),
    shortcut: (text, ops) => ({ applies: ops.matches(text, `${clock}(?:\\.\\d*[1-9])?Z?`) }),
  },
  partialDate('gYear', year),
  partialDate('gYearMonth', `${year}-${month}`),
  partialDate('gMonth', `--${month}`),
  partialDate('gMonthDay', `--(?:${everyYearsDay}|02-29)`),
  partialDate('gDay', `---${day}`),
];
