import { groupBy } from './group-by.js';
import type { QuadRule, QuadTerm } from './plan.js';

/** False only where the constant parts prove that the terms differ in every row. */
function mayEqual(left: QuadTerm, right: QuadTerm): boolean {
  if (typeof left === 'string') {
    return typeof right === 'string' ? left === right : left.startsWith(right.prefix) && left.endsWith(right.suffix);
  }
  if (typeof right === 'string') return mayEqual(right, left);
  return (
    (left.prefix.startsWith(right.prefix) || right.prefix.startsWith(left.prefix)) &&
    (left.suffix.endsWith(right.suffix) || right.suffix.endsWith(left.suffix))
  );
}

const mayCollide = (left: QuadRule, right: QuadRule): boolean =>
  left.terms.every((term, at) => mayEqual(term, right.terms[at] as QuadTerm));

/** Splits rules so that two in different groups never give the same quad. */
export function collisionGroups(rules: readonly QuadRule[]): [QuadRule, ...QuadRule[]][] {
  const leaders = new Map<QuadRule, QuadRule>();
  const leaderOf = (rule: QuadRule): QuadRule => {
    let leader = rule;
    while (leaders.has(leader)) leader = leaders.get(leader) as QuadRule;
    if (leader !== rule) leaders.set(rule, leader);
    return leader;
  };
  const byPredicate = groupBy(rules, ({ terms: [, predicate] }) =>
    typeof predicate === 'string' ? predicate : undefined,
  );
  for (const [predicate, members] of byPredicate) {
    for (const rule of members) {
      for (const other of predicate === undefined ? rules : members) {
        if (leaderOf(rule) !== leaderOf(other) && mayCollide(rule, other)) leaders.set(leaderOf(other), leaderOf(rule));
      }
    }
  }
  return [...groupBy(rules, leaderOf).values()];
}
