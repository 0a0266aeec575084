import { groupBy } from '../collections/group-by.js';
import type { Relation } from '../relation/relation.js';
import type { Scalar, Sql } from '../relation/scalar.js';
import type { Evidence, EvidenceFile, Question } from './expression/evidence.js';
import type { Scope } from './scope.js';

/** Questions that one pass over the rows can answer. */
export interface Inquiry {
  readonly scope: Scope;
  readonly rowNumber: Scalar;
  readonly files: readonly EvidenceFile[];
  readonly questions: readonly Question[];
}

/** What a compilation needs to know of one read's rows, and does not yet. */
export interface Surveys {
  /** To test on every row of `from`. */
  readonly conditions: readonly Scalar[];
  readonly from: Relation;
  readonly inquiries: readonly Inquiry[];
  /** The `label` of each question that it asked, answered or not. */
  readonly askedLabels: ReadonlySet<Sql>;
}

export function surveysOf(scope: Scope, rowNumber: Scalar, evidence: Evidence): Surveys {
  const conditions = scope.questions;
  const byExplosions = groupBy(evidence.unanswered(), ({ text }) => scope.explosionsOf([text]).join());
  return {
    conditions,
    from: scope.from(conditions),
    inquiries: [...byExplosions.values()].map((questions) => ({ scope, rowNumber, files: evidence.files, questions })),
    askedLabels: new Set(evidence.questions.keys()),
  };
}
