import { groupBy } from '../../collections/group-by.js';
import { allOf, anyOf } from '../../relation/conditions.js';
import type { Dialect, Sql } from '../../relation/dialect.js';
import { type Flow, kept, quadsFrom, selectOf } from '../flow.js';
import type { Component, TermPattern, TransformRule } from '../pipeline.js';
import { isAmong, isLiteral, startsWith } from './term-tests.js';

/** As in RDFpro, the tests see a quad as it came, and a component's `+` lists make one list. */
export function transform(flow: Flow, rules: readonly TransformRule[], dialect: Dialect): Flow {
  const tests = rules.filter((rule) => rule.kind !== 'set');
  const conditions = [...groupBy(tests, ({ kind, component }) => `${kind} ${component}`).values()].map((alike) => {
    const [{ kind, component }] = alike;
    const matches = matchesAny(
      component,
      alike.flatMap(({ patterns }) => patterns),
      dialect,
    );
    return kind === 'keep' ? matches : `NOT (${matches})`;
  });
  const set = new Map(
    rules.flatMap((rule) => (rule.kind === 'set' ? [[rule.component, dialect.text(rule.term)]] : [])),
  );
  const passed = kept(
    flow,
    (columns, quads) => `SELECT ${columns} FROM (${quads}) AS quads WHERE ${allOf(conditions)}`,
    dialect,
  );
  if (set.size === 0) return { ...passed, isHeld: flow.isHeld };
  const columns = (['s', 'p', 'o', 'g'] as const).map((column) => `${set.get(column) ?? column} AS ${column}`);
  return {
    relation: quadsFrom(`SELECT ${columns.join(', ')} FROM (${selectOf(passed, { dialect })}) AS kept`),
    isHeld: flow.isHeld,
  };
}

function matchesAny(term: Component, patterns: readonly TermPattern[], dialect: Dialect): Sql {
  const constants = patterns.flatMap((pattern) => (pattern.kind === 'equals' ? pattern.text : []));
  const others = patterns.flatMap((pattern) => {
    if (pattern.kind !== 'literal') return pattern.kind === 'startsWith' ? startsWith(term, pattern.text, dialect) : [];
    return `${isLiteral(term, dialect)} AND ${dialect.finds(term, `"${pattern.suffix}\\z`)}`;
  });
  return anyOf([...(constants.length > 0 ? [isAmong(term, constants, dialect)] : []), ...others]);
}
