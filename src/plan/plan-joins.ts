import { distinct, join, pick } from '../relation/build.js';
import type { Dialect } from '../relation/dialect.js';
import type { Relation } from '../relation/relation.js';
import type { JoinSide, Plan, QuadRule } from './plan.js';
import { newStages } from './stages.js';

/** The terms of each pair of rows whose keys are equal. */
export function joinSides(child: JoinSide, parent: JoinSide): Relation {
  const on = child.keys.map((key, at) => [key, parent.keys[at] as string] as const);
  return pick(join('inner', child.rows, parent.rows, on), [...child.terms, ...parent.terms]);
}

/** Stores each join as a set. A side drops its repeats first, so that they do not multiply those of the other. */
export function planJoins(rules: readonly QuadRule[], dialect: Dialect, namespace: string): Plan {
  const stages = newStages(`${namespace}join`, 'join', dialect);
  const joined = rules.map((rule): QuadRule => {
    if (!rule.sides) return rule;
    const [child, parent] = rule.sides;
    const pairs = joinSides(withoutRepeats(child), withoutRepeats(parent));
    // Two pairs give one quad only if they differ in their keys, on both sides.
    const relation = stages.holding(rule.sides.some(hasOneKeyForItsTerms) ? pairs : distinct(pairs));
    return { ...rule, relation, unique: true, sides: undefined };
  });
  return { stages: stages.all, rules: joined };
}

const withoutRepeats = (side: JoinSide): JoinSide =>
  side.subjectIsKey ? side : { ...side, rows: distinct(side.rows) };

const hasOneKeyForItsTerms = ({ subjectIsKey, keys, terms }: JoinSide): boolean =>
  subjectIsKey || keys.every((key) => terms.includes(key));
