import { groupBy } from '../../../collections/group-by.js';
import { expr, type Scalar } from '../../../relation/scalar.js';
import type { ExpressionContext } from '../context.js';
import {
  byFile,
  type Choice,
  describeWitness,
  type Evidence,
  type EvidenceFile,
  type Question,
  type Sign,
  type Witness,
} from '../evidence.js';
import { cases } from '../primitives.js';
import type { Spelling } from './spelling.js';

/** What the values of one label come to in one file. */
export type Verdict =
  /** `by` is given where they have another reading too. */
  | { readonly reading: string; readonly by?: Witness | Choice }
  /** `doubt` completes a sentence that starts with the value, and `against` holds the values that cause it. */
  | { readonly doubt: string; readonly against?: readonly Sign[] };

export interface Case {
  readonly label: string;
  /** Those of the same file and topic, in every text. */
  readonly witnesses: readonly Witness[];
  readonly kept?: Choice;
  readonly file?: EvidenceFile;
}

export interface Matter {
  readonly question: Question;
  judge(found: Case): Verdict;
  /** The spelling of a reading. Without one, of the texts that have no label. */
  spelling(reading?: string): Spelling;
  /** What to do about a doubt. */
  readonly advice: string;
  /** The labels of values with one reading, which they name, and which a cache remembers unasked. */
  readonly lastingLabels: readonly string[];
  /** The labels of text that is valid XSD. */
  readonly validLabels?: readonly string[];
}

/** A cache is to remember how a column is written even where no value needs that, if all of them are read so. */
function keepUnanimous(
  { question, lastingLabels }: Matter,
  judged: readonly { readonly file: number; readonly outcome: string }[],
  evidence: Evidence,
): void {
  const ofFile = groupBy(judged, ({ file }) => file);
  for (const witness of evidence.ask(question).filter(({ label }) => lastingLabels.includes(label))) {
    const { file, label } = witness;
    if (ofFile.get(file)?.every(({ outcome }) => outcome === label))
      evidence.settle(file, question, label, witness, true);
  }
}

/** Reads each value as its own file settles it. Where all files agree, the SQL is that of one fixed spelling. */
export function settleSpelling(matter: Matter, { scope, rowNumber, evidence }: ExpressionContext): Spelling {
  const { question, judge, advice, validLabels = [] } = matter;
  const present = evidence?.ask(question) ?? question.labels.map((label) => ({ label, file: 0 }));
  const judged = present.map(({ label, file }) => {
    const witnesses = evidence?.witnessesIn(file, question.topic) ?? [];
    const verdict = judge({ label, witnesses, kept: evidence?.keptIn(file, question), file: evidence?.files[file] });
    if ('by' in verdict && verdict.by) evidence?.settle(file, question, verdict.reading, verdict.by);
    return { label, file, verdict, outcome: 'reading' in verdict ? verdict.reading : verdict.doubt };
  });
  if (evidence && question.isCell) keepUnanimous(matter, judged, evidence);
  const outcomes = [...groupBy(judged, ({ outcome }) => outcome)];
  const isReading = ([, [{ verdict }]]: (typeof outcomes)[number]): boolean => 'reading' in verdict;
  const [readings, doubts] = [outcomes.filter(isReading), outcomes.filter((outcome) => !isReading(outcome))];
  const usual = matter.spelling(readings[0]?.[0]);
  if (doubts.length === 0 && readings.length < 2) return usual;

  const numberOf = (outcome: string): number => outcomes.findIndex(([name]) => name === outcome);
  const branches = [...groupBy(judged, ({ label }) => label)].map(([label, ofLabel]) => {
    const results = ofLabel
      .sort((left, right) => left.file - right.file)
      .map(({ file, outcome }) => ({ firstRow: evidence?.files[file]?.firstRow ?? 1, result: `${numberOf(outcome)}` }));
    return [expr`${scope.define(question.label)} = '${label}'`, byFile(rowNumber, results)] as const;
  });
  const outcome = scope.define(cases(branches, '-1'));
  const isAmong = (some: typeof outcomes): Scalar =>
    expr`${outcome} IN (${some.map(([name]) => numberOf(name)).join(', ')})`;
  const noText = `CAST(NULL AS ${scope.dialect.textType})`;
  const choosing = (step: 'respell' | 'usually') => (text: Scalar) =>
    cases(
      [
        ...(doubts.length > 0 ? [[isAmong(doubts), noText] as const] : []),
        ...readings.slice(1).map((one) => [isAmong([one]), matter.spelling(one[0])[step]?.(text) ?? noText] as const),
      ],
      usual[step]?.(text) ?? noText,
    );
  const misleading = doubts.filter(([, members]) => members.some(({ label }) => validLabels.includes(label)));
  return {
    respell: choosing('respell'),
    usually: choosing('usually'),
    misleads: misleading.length > 0 ? isAmong(misleading) : undefined,
    refusals: doubts.map(([doubt, members]) => {
      const verdicts = new Map(members.map(({ file, verdict }) => [file, verdict]));
      return {
        when: expr`${outcome} = ${numberOf(doubt)}`,
        reason: `${doubt}: ${advice}`,
        isDoubt: true,
        reasonInRow(row) {
          const verdict = verdicts.get(evidence?.fileOfRow(row) ?? 0);
          const against = (verdict && 'against' in verdict && verdict.against) || [];
          return `${doubt}${against.length > 0 ? `, as in ${against.map(describeWitness).join(' and ')}` : ''}: ${advice}`;
        },
      };
    }),
  };
}
