import { groupBy } from '../collections/group-by.js';
import type { KeyCandidate, Plan, QuadRule, QuadTerm, Stage } from './plan.js';
import { columnsOf, usedColumns } from './term-sql.js';

const nameOf = ({ relation, column }: KeyCandidate): string => `${relation}.${column}`;

/** The subjects of the rules that are not yet known to be unique. */
export function keyCandidates(rules: readonly QuadRule[]): KeyCandidate[] {
  const subjects = rules
    .filter(({ unique }) => !unique)
    .flatMap(
      ({ relation, terms, uniqueIf }) => uniqueIf ?? columnsOf([terms[0]]).map((column) => ({ relation, column })),
    );
  return [...groupBy(subjects, nameOf).values()].map(([first]) => first);
}

/** Columns hold terms after their conversion, so a key among them is proof, whatever the casts and templates were. */
export function withKeys(rules: readonly QuadRule[], keys: readonly KeyCandidate[]): QuadRule[] {
  const names = new Set(keys.map(nameOf));
  return rules.map((rule) => {
    if (rule.uniqueIf?.every((side) => names.has(nameOf(side)))) return { ...rule, unique: true };
    const hasKey = (terms: readonly QuadTerm[]): boolean =>
      columnsOf(terms).some((column) => names.has(nameOf({ relation: rule.relation, column })));
    return hasKey(rule.terms)
      ? { ...rule, unique: true, subjectIsKey: rule.subjectIsKey || hasKey([rule.terms[0]]) }
      : rule;
  });
}

/**
 * Denormalised rows repeat a subject with all of its values. One DISTINCT over them all then leaves a small
 * relation in which the subject is a key, where each rule would have needed a DISTINCT over every row.
 */
export function planEntities(rules: readonly QuadRule[], namespace: string): Plan {
  const stages: Stage[] = [];
  const moved = new Map<QuadRule, string>();
  const repeating = rules.filter(({ unique, terms }) => !unique && typeof terms[0] !== 'string');
  for (const members of groupBy(repeating, ({ relation, terms }) => `${relation} ${columnsOf([terms[0]])}`).values()) {
    if (new Set(members.map((rule) => usedColumns(rule).join())).size < 2) continue;
    const name = `${namespace}entities_${stages.length}`;
    const columns = [...new Set(members.flatMap(usedColumns))];
    const select = `SELECT DISTINCT ${columns.join(', ')} FROM ${members[0].relation}`;
    stages.push({ name, purpose: 'drop repeated entities', select });
    for (const rule of members) moved.set(rule, name);
  }
  return {
    stages,
    rules: rules.map((rule) => ({ ...rule, relation: moved.get(rule) ?? rule.relation, uniqueIf: undefined })),
  };
}
