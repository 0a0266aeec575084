import type { ValueLimit } from '../altered-values.js';

/** Matches the digits of each whole number over `most`. */
function over(most: bigint): string {
  const digits = String(most);
  const asLong = [...digits].flatMap((digit, at) =>
    digit === '9' ? [] : `${digits.slice(0, at)}[${Number(digit) + 1}-9][0-9]{${digits.length - at - 1}}`,
  );
  return `0*([1-9][0-9]{${digits.length},}|${asLong.join('|')})`;
}

const fractionOver = (digits: number): string => `[.][0-9]{${digits},}[1-9]0*`;

/** Of up to 25 digits before the point, the limit on the fraction is met first. */
const overFortyDigits = Array.from({ length: 15 }, (_, at) => `[1-9][0-9]{${25 + at}}${fractionOver(14 - at)}`);

const wholeNumbers = '[A-Za-z]*[iI]nteger|(unsigned)?([lL]ong|[iI]nt|[sS]hort|[bB]yte)';

const [year, two] = ['-?[0-9]{4,}', '[0-9]{2}'];
const time = `${two}:${two}:${two}([.][0-9]+)?`;
/** Without the time zone, which each may have. */
const dateForms = {
  dateTime: `${year}-${two}-${two}T${time}`,
  date: `${year}-${two}-${two}`,
  time,
  gYearMonth: `${year}-${two}`,
  gYear: year,
  gMonthDay: `--${two}-${two}`,
  gMonth: `--${two}`,
  gDay: `---${two}`,
};

/** Found on Virtuoso Open Source 7.2.5. */
export const virtuosoLimits: readonly ValueLimit[] = [
  {
    types: `decimal|${wholeNumbers}`,
    lexical: `[+-]?0*([1-9][0-9]{40,}([.][0-9]*)?|${overFortyDigits.join('|')})`,
    effect: 'keeps only 40 digits of a number',
  },
  { types: 'decimal', lexical: `[+-]?[0-9]*${fractionOver(15)}`, effect: 'rounds a decimal to 15 places' },
  { types: 'integer', lexical: '.*[^0-9 +-].*|.*[0-9] *[ +-] *[0-9].*', effect: 'makes a number of any text' },
  { types: 'integer|decimal|double|float', lexical: '[ +-]*', effect: 'makes a number of any text' },
  {
    types: 'dateTime|dateTimeStamp|time',
    lexical: `.*${fractionOver(6)}(Z|[+-].*)?`,
    effect: 'cuts a time to microseconds',
  },
  {
    types: 'date|dateTime|dateTimeStamp|gYear|gYearMonth',
    lexical: `-(0[0-9]{3}|${over(4712n)})([Z+-].*)?`,
    effect: 'garbles the years from -0001 to -0999, and those before -4712',
  },
  {
    types: Object.keys(dateForms).join('|'),
    // Other text stays as it is.
    lexical: ' *[0-9TZ:.+-]* *',
    except: Object.entries(dateForms).map(([types, form]) => ({ types, lexical: ` *${form}(Z|[+-]${two}:${two})? *` })),
    effect: "guesses at a date or a time that is not in its datatype's form",
  },
  { types: 'gYear', lexical: ' *[0-9]{8}([ Z+-].*)?', effect: 'takes a year of eight digits for a date' },
  {
    types: '[A-Za-z]*[dD]uration',
    lexical: '.*',
    effect: 'turns durations into bare numbers, some of them wrong',
  },
];

/** Found on Fuseki 5.6. Its cache of terms hides the first until a restart. */
export const tdb2Limits: readonly ValueLimit[] = [
  {
    types: 'integer',
    lexical: `[+]?${over(2n ** 63n - 1n)}|-${over(2n ** 63n)}`,
    effect: 'keeps only 64 bits of an integer on disk',
  },
  {
    types: 'date|dateTime|dateTimeStamp',
    lexical: '.*-00:(15|30|45)',
    effect: 'loses a time zone that is less than an hour west of UTC',
  },
];
