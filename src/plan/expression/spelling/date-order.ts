import { expr, type Scalar, sqlOf } from '../../../relation/scalar.js';
import type { ExpressionContext } from '../context.js';
import type { Question } from '../evidence.js';
import { cases, primitives } from '../primitives.js';
import type { Datatype } from '../xsd/datatype.js';
import { parseDateFormat } from './date-format.js';
import { dateSpelling, gap } from './date-spelling.js';
import { type Case, settleSpelling, type Verdict } from './settle-spelling.js';
import { type Spelling, space, type Written } from './spelling.js';

export const orderNames: Readonly<Record<string, string>> = { DMY: 'the day first', MDY: 'the month first' };

const advice = 'set csv.date.format, as in dd/MM/yyyy or MM/dd/yy';

function judge({ label, witnesses, kept }: Case, { text }: Question): Verdict {
  if (label !== 'either') {
    if (!kept || kept.reading === label) return { reading: label };
    return { doubt: `contradicts ${orderNames[kept.reading]}, which this cache has settled`, against: [kept] };
  }
  const own = witnesses.filter((witness) => witness.label !== label && sqlOf(witness.question.text) === sqlOf(text));
  const shown = [...(kept ? [kept] : []), ...own.filter((witness) => witness.label !== kept?.reading)];
  const [by, other] = shown;
  if (!by) return { doubt: 'has two meanings, and no other date in its column and file settles the order' };
  if (other)
    return { doubt: 'has two meanings, and its column has both day-first and month-first dates', against: shown };
  return { reading: 'reading' in by ? by.reading : by.label, by };
}

/** Takes the order of day and month from `csv.date.format`, or else from each value and the rest of its column. */
export function writtenDate(written: Written, datatype: Datatype, context: ExpressionContext): Spelling {
  const { text } = written;
  const { scope, dateFormat } = context;
  const ops = primitives(scope.dialect);
  if (dateFormat !== undefined) {
    const reason = `is not an xsd:${datatype.name}, with csv.date.format=${dateFormat}`;
    return { ...dateSpelling(parseDateFormat(dateFormat), datatype, ops), refusals: [{ when: 'true', reason }] };
  }
  const starts = (fields: string, year = '\\d{4}'): Scalar =>
    ops.finds(text, `\\A${space}*(?:${fields})${gap}${year}(?:\\D|\\z)`);
  const [pastTwelve, month, any] = ['(?:1[3-9]|2\\d|3[01])', '(?:0?[1-9]|1[0-2])', '\\d\\d?'];
  const alike = Array.from({ length: 12 }, (_, at) => `${at < 9 ? '0?' : ''}${at + 1}`).map((one) => one + gap + one);
  const label = cases([
    [starts(pastTwelve + gap + month), "'DMY'"],
    [starts(month + gap + pastTwelve), "'MDY'"],
    [expr`${starts(month + gap + month)} AND NOT ${starts(alike.join('|'))}`, "'either'"],
  ]);
  const question: Question = { ...written, topic: 'csv.date.format', label, labels: ['DMY', 'MDY', 'either'] };
  const spelling = (reading?: string): Spelling => {
    const ordered = dateSpelling({ order: reading === 'MDY' ? 'mdy' : 'dmy' }, datatype, ops);
    return reading ? ordered : { ...ordered, usually: dateSpelling({ order: 'ymd' }, datatype, ops).usually };
  };
  const settled = settleSpelling(
    {
      question,
      judge: (found) => judge(found, question),
      spelling,
      advice,
      lastingLabels: Object.keys(orderNames),
    },
    context,
  );
  const century = {
    when: starts(`${any}${gap}(?:${any}|[A-Za-z]{3,9})`, '\\d\\d'),
    reason: `has a year of two digits: ${advice}`,
  };
  return { ...settled, refusals: [century, ...(settled.refusals ?? [])] };
}
