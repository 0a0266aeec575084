import { groupBy } from '../collections/group-by.js';
import type { QuadRule, QuadTerm } from './plan.js';
import { startOf } from './term-sql.js';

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

export const mayCollide = (left: QuadRule, right: QuadRule): boolean =>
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
  const meet = (rule: QuadRule, other: QuadRule): void => {
    if (mayCollide(rule, other) && leaderOf(rule) !== leaderOf(other)) leaders.set(leaderOf(other), leaderOf(rule));
  };
  for (const rule of byPredicate.get(undefined) ?? []) for (const other of rules) meet(rule, other);
  byPredicate.delete(undefined);
  for (const members of byPredicate.values()) {
    // In this order, the subjects that start as one does come right after it.
    const starts = members.map((rule) => ({ rule, start: startOf(rule.terms[0]) }));
    starts.sort((left, right) => Number(left.start > right.start) - Number(left.start < right.start));
    for (const [at, { rule, start }] of starts.entries()) {
      for (let next = at + 1; starts[next]?.start.startsWith(start); next++) meet(rule, starts[next]?.rule as QuadRule);
    }
  }
  return [...groupBy(rules, leaderOf).values()];
}
