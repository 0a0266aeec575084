import { expr, type Scalar } from '../../../relation/scalar.js';
import { cases, type Primitives, when, whole } from '../primitives.js';
import type { Datatype } from '../xsd/datatype.js';
import type { DateFormat, DateOrder } from './date-format.js';
import { type Spelling, space, trimmed } from './spelling.js';

const monthNames = 'JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER'.split(' ');
const monthName = `(?:${[...monthNames, 'SEPT', ...monthNames.map((name) => name.slice(0, 3))].join('|')})`;
const weekday = '(?:(?:MON|TUES?|WED(?:NES)?|THU(?:RS)?|FRI|SAT(?:UR)?|SUN)(?:DAY)?\\.?,? )?';
const zone = '(?:Z|UTC|GMT|(?:UTC|GMT)?[+-]\\d\\d(?::?\\d\\d)?)';
const timeOfDay = `(\\d\\d?):(\\d\\d)(?::(\\d\\d)([.,]\\d+)?)? ?([AP]M)? ?(${zone})?`;

/** Between a date's figures. It fits before `tidy` as after it, so the reader and the evidence see the same dates. */
export const gap = `[-/.]${space}*`;

const isoOrders: Record<DateOrder, string> = { dmy: '$3 $2 $1', mdy: '$3 $1 $2', ymd: '$1 $2 $3' };

const tidy = (text: Scalar, ops: Primitives): Scalar =>
  expr`upper(${ops.replaceAll(trimmed(text, ops), `${space}+`, ' ')})`;

/** Each way to write a date, with the replacement that orders its groups as year, month and day. */
function layouts({ order, shortYear, compact }: Partial<DateFormat>): (readonly [string, string])[] {
  const year = shortYear ? '(\\d{4}|\\d\\d)' : '(\\d{4})';
  const [number, day] = ['(\\d\\d?)', '(\\d\\d?)(?:ST|ND|RD|TH)?'];
  const own = isoOrders[order ?? 'ymd'];
  const fields = order === 'ymd' ? [year, number, number] : [number, number, year];
  const listed: (readonly [string, string] | false | undefined)[] = [
    compact && [fields.join('').replaceAll('\\d?', '\\d'), own],
    [`(\\d{4})${gap}(\\d\\d?|${monthName})${gap}${number}`, '$1 $2 $3'],
    ['(\\d{4})(\\d\\d)(\\d\\d)', '$1 $2 $3'],
    [`${weekday}${day}\\.?[-/ ]?(${monthName})[.,]?[-/ ]?${year}`, '$3 $2 $1'],
    [`${weekday}(${monthName})\\.?[-/ ]${day}(?:, ?|[-/ ])${year}`, '$3 $1 $2'],
    order && [fields.join(gap), own],
  ];
  return listed.filter((layout) => !!layout);
}

function isoDate(written: Scalar, format: Partial<DateFormat>, ops: Primitives): Scalar {
  const ordered = cases(
    layouts(format).map(([pattern, order]) => [
      ops.matches(written, pattern),
      ops.replaceAll(written, whole(pattern), order),
    ]),
  );
  return ops.bind(ordered, (fields) => {
    const field = (at: number): Scalar => expr`split_part(${fields}, ' ', ${at})`;
    const [year, month, day] = [field(1), field(2), field(3)];
    // POSIX's pivot: 69 is 1969, and 68 is 2068.
    const century = cases(
      [
        [expr`length(${year}) = 4`, "''"],
        [expr`${year} < '69'`, "'20'"],
      ],
      "'19'",
    );
    const position = expr`instr('   ${monthNames.map((name) => name.slice(0, 3)).join(' ')}', left(${month}, 3))`;
    const monthNumber = when(expr`length(${month}) > 2`, ops.asText(ops.quotient(position, '4')), month);
    return expr`${century} || ${year} || '-' || lpad(${monthNumber}, 2, '0') || '-' || lpad(${day}, 2, '0')`;
  });
}

function isoTime(written: Scalar, ops: Primitives): Scalar {
  const part = (group: number): Scalar => ops.group(written, whole(timeOfDay), group);
  const hour = ops.bind(expr`try_cast(${part(1)} AS INT)`, (given) =>
    cases([
      [expr`${part(5)} = ''`, given],
      [expr`${given} BETWEEN 1 AND 12`, expr`${given} % 12 + ${when(expr`${part(5)} = 'PM'`, '12', '0')}`],
    ]),
  );
  const offset = ops.bind(ops.replaceAll(part(6), 'UTC|GMT|Z|:', ''), (digits) =>
    cases(
      [
        [expr`${digits} <> ''`, expr`left(${digits}, 3) || ':' || rpad(substr(${digits}, 4), 2, '0')`],
        [expr`${part(6)} <> ''`, "'Z'"],
      ],
      "''",
    ),
  );
  const clock = expr`lpad(${ops.asText(hour)}, 2, '0') || ':' || ${part(2)} || ':' || lpad(${part(3)}, 2, '0')`;
  return when(ops.matches(written, timeOfDay), expr`${clock} || replace(${part(4)}, ',', '.') || ${offset}`);
}

/** Reads dates in this format, and in the spellings that need none. A date stands for its midnight, and the reverse. */
export function formattedDate(
  format: Partial<DateFormat>,
  { family, pattern }: Datatype,
  ops: Primitives,
): Spelling['respell'] {
  const dateAndTime = whole('(.*?\\d)(?:(?:T|,? )(\\d\\d?:.*))?');
  const rewrite = (text: Scalar): Scalar => {
    if (family === 'time') return isoTime(text, ops);
    const date = ops.bind(ops.group(text, dateAndTime, 1), (written) => isoDate(written, format, ops));
    const time = ops.bind(ops.group(text, dateAndTime, 2), (written) =>
      when(expr`${written} = ''`, "'00:00:00'", isoTime(written, ops)),
    );
    const both = expr`${date} || 'T' || ${time}`;
    return family === 'date' ? ops.replaceAll(both, 'T00:00:00(?:\\.0+)?', '') : both;
  };
  return (given) => ops.bind(tidy(given, ops), (text) => when(ops.matches(text, pattern), text, rewrite(text)));
}

/** Dates in figures with a year of four digits, which may lack a time of day or its seconds. */
function usualDate(order: DateOrder, { family }: Datatype, ops: Primitives): Spelling['usually'] {
  const figures = order === 'ymd' ? '(\\d{4})[/.](\\d\\d?)[/.](\\d\\d?)' : '(\\d\\d?)[-/.](\\d\\d?)[-/.](\\d{4})';
  return (text) => {
    const ordered = ops.replaceAll(text, `\\A${figures}\\b`, isoOrders[order].replaceAll(' ', '-'));
    const padded = ops.bind(ordered, (iso) =>
      when(expr`${iso} LIKE '____-__-__'`, iso, ops.replaceAll(iso, '([- ])(\\d)\\b', '$10$2')),
    );
    if (family === 'date') return padded;
    return ops.bind(padded, (iso) =>
      cases(
        [
          [expr`length(${iso}) = 10`, expr`${iso} || 'T00:00:00'`],
          [expr`length(${iso}) = 16`, expr`${iso} || ':00'`],
        ],
        iso,
      ),
    );
  };
}

export const dateSpelling = (format: DateFormat, datatype: Datatype, ops: Primitives): Spelling => ({
  respell: formattedDate(format, datatype, ops),
  usually: usualDate(format.order, datatype, ops),
});
