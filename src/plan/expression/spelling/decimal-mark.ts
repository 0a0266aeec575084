import type { Scalar } from '../../../relation/scalar.js';
import { expr, sqlOf } from '../../../relation/scalar.js';
import type { ExpressionContext } from '../context.js';
import type { Question, Witness } from '../evidence.js';
import { cases, type Primitives, primitives, when } from '../primitives.js';
import type { Datatype } from '../xsd/datatype.js';
import { type Mark, numberSpelling, readsWith, signed } from './number-spelling.js';
import { type Case, settleSpelling, type Verdict } from './settle-spelling.js';
import { type Spelling, space, type Written } from './spelling.js';

/** `.` and `,` have that one reading. `xsd` is `1.250`, `either` is `1,250`, and `dots` is `1.250.000`. */
const labels = ['.', ',', 'xsd', 'either', 'dots'];
const topic = 'csv.decimal';

const opposite = (mark: string): Mark => (mark === '.' ? ',' : '.');
export const markNames: Readonly<Record<string, string>> = { '.': 'a decimal point', ',': 'a decimal comma' };

function labelOf(text: Scalar, { family }: Datatype, ops: Primitives): Scalar {
  const thousands = (mark: string): string => `[1-9]\\d{0,2}${mark}\\d{3}`;
  const isValid = family === 'integer' ? 'false' : ops.matches(text, `${space}*[+-]?${thousands('\\.')}${space}*`);
  return when(
    expr`contains(${text}, ',') OR contains(${text}, '.')`,
    cases([
      [ops.matches(text, signed(thousands('[.,]'))), when(isValid, "'xsd'", "'either'")],
      [readsWith('.', text, ops), "'.'"],
      [readsWith(',', text, ops), when(expr`contains(${text}, ',')`, "','", "'dots'")],
    ]),
  );
}

function judge({ label, witnesses, kept, file }: Case, { text }: Question, datatype: Datatype): Verdict {
  const own = (mark: Mark): Witness | undefined =>
    witnesses.find((witness) => witness.label === mark && sqlOf(witness.question.text) === sqlOf(text));
  // What the mapping made of another cell can raise a doubt, but cannot settle one.
  const settling = (mark: Mark) =>
    (kept?.reading === mark ? kept : undefined) ??
    own(mark) ??
    witnesses.find((witness) => witness.label === mark && witness.question.isCell);
  const showing = (mark: Mark) => settling(mark) ?? witnesses.find((witness) => witness.label === mark);

  if (label === '.' || label === ',') {
    if (kept?.reading !== opposite(label)) return { reading: label };
    return { doubt: `contradicts ${markNames[kept.reading]}, which this cache has settled`, against: [kept] };
  }
  const [point, comma] = [showing('.'), showing(',')];
  if (label === 'xsd') {
    // A column that has its own points, such as coordinates, is not in doubt for the commas of another.
    const against = kept?.reading === ',' ? kept : (own(',') ?? (own('.') ? undefined : (comma ?? file?.decimalComma)));
    if (!against) return { reading: '.' };
    return { doubt: 'can be a fraction or thousands, since its file has a decimal comma', against: [against] };
  }
  if (label === 'dots') {
    const by = settling(',');
    if (by && !own('.') && kept?.reading !== '.') return { reading: ',', by };
    return { doubt: `is not an xsd:${datatype.name}, unless its dots mark thousands` };
  }
  if (point && comma) {
    return { doubt: 'has two meanings, and its file has both "." and "," as decimal marks', against: [point, comma] };
  }
  const reading = comma ? ',' : '.';
  const by = settling(reading);
  return by ? { reading, by } : { doubt: 'has two meanings, and no other number in its file settles the decimal mark' };
}

/** Whether a number that is valid XSD may be in doubt here, or be needed to settle another. */
export const distrustsNumbers = (
  origin: Omit<Written, 'text'>,
  { decimalMark, evidence }: ExpressionContext,
): boolean =>
  decimalMark
    ? decimalMark === ','
    : evidence !== undefined &&
      (evidence.hasAny(topic, [',', 'either']) ||
        evidence.files.some(
          ({ decimalComma }, file) => decimalComma || evidence.keptIn(file, { ...origin, topic })?.reading === ',',
        ));

/** Takes the decimal mark from `csv.decimal`, or else from each value and the other numbers of its file. */
export function writtenNumber(written: Written, datatype: Datatype, context: ExpressionContext): Spelling {
  const { text } = written;
  const { decimalMark: mark, scope } = context;
  const ops = primitives(scope.dialect);
  if (mark) {
    const misfits = expr`${readsWith(opposite(mark), text, ops)} AND NOT ${readsWith(mark, text, ops)}`;
    return {
      ...numberSpelling(mark, datatype, ops),
      misleads: mark === ',' ? expr`contains(${text}, '.')` : undefined,
      refusals: [{ when: misfits, reason: `does not fit csv.decimal=${mark}` }],
    };
  }
  const question: Question = { ...written, topic, label: labelOf(text, datatype, ops), labels };
  return settleSpelling(
    {
      question,
      judge: (found) => judge(found, question, datatype),
      spelling: (reading = '.') => numberSpelling(reading as Mark, datatype, ops),
      advice: 'set csv.decimal to "." or ","',
      rivalLabels: ['.', ','],
      // A clean column is not looked at, so its points are not always known.
      lastingLabels: [','],
      validLabels: ['.', 'xsd'],
    },
    context,
  );
}
