import { expr, type Scalar, sqlOf } from '../../../relation/scalar.js';
import type { ExpressionContext } from '../context.js';
import type { Question, Witness } from '../evidence.js';
import { cases, type Primitives, primitives, when } from '../primitives.js';
import type { TextOrigin } from '../value.js';
import type { Datatype } from '../xsd/datatype.js';
import { type Mark, numberSpelling, readsWith } from './number-spelling.js';
import { type Case, settleSpelling, type Verdict } from './settle-spelling.js';
import { type Spelling, space, type Written } from './spelling.js';
import { cellsText, hasOwnPoint, mayHaveOwnPoint } from './text-origin.js';

/**
 * `.` and `,` have that one reading. `xsd` is `1.250`, `either` is `1,250`, `dots` is `1.250.000`, and `bare` is `1,250.`,
 * whose point has no digit after it and so shows nothing.
 */
const labels = ['.', ',', 'xsd', 'either', 'dots', 'bare'];
/** Of text whose point the mapping wrote: in place of a cell's comma, or otherwise. */
const ownLabels = ['replaced', 'own'];
const topic = 'csv.decimal';

const opposite = (mark: string): Mark => (mark === '.' ? ',' : '.');
export const markNames: Readonly<Record<string, string>> = { '.': 'a decimal point', ',': 'a decimal comma' };

/** The readers themselves tell what has two readings, so text with no label is the same under both. */
function labelOf(text: Scalar, { family }: Datatype, ops: Primitives): Scalar {
  const isValid = family === 'integer' ? 'false' : ops.matches(text, `${space}*[+-]?\\d+\\.\\d+${space}*`);
  const [withPoint, withComma] = [readsWith('.', text, ops), readsWith(',', text, ops)];
  const twofold = when(ops.finds(text, '[.,]\\d'), when(isValid, "'xsd'", "'either'"));
  return when(
    expr`contains(${text}, ',') OR contains(${text}, '.')`,
    cases([
      [withPoint, when(withComma, twofold, when(ops.finds(text, '\\.(?:\\D|\\z)'), "'bare'", "'.'"))],
      [withComma, when(expr`contains(${text}, ',')`, "','", "'dots'")],
    ]),
  );
}

function judge({ label, witnesses, kept, file }: Case, { text }: Question, datatype: Datatype): Verdict {
  if (label === 'bare' || ownLabels.includes(label)) return { reading: '.' };
  const own = (mark: string): Witness | undefined =>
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
    const against =
      kept?.reading === ','
        ? kept
        : (own(',') ?? own('replaced') ?? (own('.') ? undefined : (comma ?? file?.decimalComma)));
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
export function distrustsNumbers(
  { origin, ...written }: Omit<Written, 'text'>,
  { decimalMark, evidence, scope }: ExpressionContext,
): boolean {
  if (decimalMark || !evidence) return decimalMark === ',';
  const mayHave = (mark: string): boolean =>
    !!origin?.cells.some((cell) => !scope.never(expr`contains(${cell}, '${mark}')`));
  return (
    evidence.hasAny(topic, [',', 'either']) ||
    evidence.files.some(
      ({ decimalComma }, file) => decimalComma || evidence.keptIn(file, { ...written, topic })?.reading === ',',
    ) ||
    // The mapping may have replaced the commas that put a cell's point in doubt.
    (mayHave(',') && mayHave('.'))
  );
}

/** Takes the decimal mark from `csv.decimal`, or else from each value and the other numbers of its file. */
export function writtenNumber(written: Written, datatype: Datatype, context: ExpressionContext): Spelling {
  const { decimalMark } = context;
  const spelling = decimalMark
    ? givenMark(decimalMark, written, datatype, context)
    : settledMark(written, datatype, context);
  const dashed = {
    when: primitives(context.scope.dialect).finds(written.text, `\\d[.,][\\x{2212}\\x{2013}\\x{2014}-]+${space}*\\z`),
    reason: 'has a dash in place of its fraction, which can also be a minus sign: remove it with REPLACE',
  };
  return { ...spelling, refusals: [dashed, ...(spelling.refusals ?? [])] };
}

function givenMark(mark: Mark, { text, origin }: Written, datatype: Datatype, { scope }: ExpressionContext): Spelling {
  const ops = primitives(scope.dialect);
  const misfits = expr`${readsWith(opposite(mark), text, ops)} AND NOT ${readsWith(mark, text, ops)}`;
  const given = {
    ...numberSpelling(mark, datatype, ops),
    misleads: mark === ',' ? expr`contains(${text}, '.')` : undefined,
    refusals: [{ when: misfits, reason: `does not fit csv.decimal=${mark}` }],
  };
  if (mark === '.' || !origin) return given;
  const mayBeOwn = scope.define(mayHaveOwnPoint(text, origin, ops));
  const isOwn = scope.define(
    expr`${hasOwnPoint(text, origin, ops)} OR (${mayBeOwn} AND NOT ${readsWith(mark, text, ops)})`,
  );
  const twofold = {
    when: mayBeOwn,
    reason: "has a point that can be the mapping's decimal point or a cell's thousands mark: cast only the one number",
  };
  const pointed = numberSpelling('.', datatype, ops);
  const choosing = (step: 'respell' | 'usually') => (sql: Scalar) =>
    when(isOwn, pointed[step](sql), when(expr`NOT ${mayBeOwn}`, given[step](sql)));
  return {
    respell: choosing('respell'),
    usually: choosing('usually'),
    misleads: expr`contains(${text}, '.') AND NOT ${isOwn}`,
    refusals: [twofold, ...given.refusals].map((refusal) => ({
      ...refusal,
      when: expr`${refusal.when} AND NOT ${isOwn}`,
    })),
  };
}

function withOwnPoints(question: Question, origin: TextOrigin, ops: Primitives): Question {
  const { text, label } = question;
  const [isOwn, cells] = [hasOwnPoint(text, origin, ops), cellsText(origin)];
  return {
    ...question,
    label: when(isOwn, when(expr`contains(${cells}, ',')`, "'replaced'", "'own'"), label),
    labels: [...labels, ...ownLabels],
    shown: when(isOwn, cells, text),
  };
}

function settledMark({ origin, ...written }: Written, datatype: Datatype, context: ExpressionContext): Spelling {
  const ops = primitives(context.scope.dialect);
  const asWritten: Question = { ...written, topic, label: labelOf(written.text, datatype, ops), labels };
  const question = origin ? withOwnPoints(asWritten, origin, ops) : asWritten;
  return settleSpelling(
    {
      question,
      judge: (found) => judge(found, question, datatype),
      spelling: (reading = '.') => numberSpelling(reading as Mark, datatype, ops),
      advice: 'set csv.decimal to "." or ","',
      // A clean column is not looked at, so its points are not always known.
      lastingLabels: [','],
      validLabels: ['.', 'xsd'],
    },
    context,
  );
}
