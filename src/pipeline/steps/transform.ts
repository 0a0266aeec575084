import { groupBy } from '../../collections/group-by.js';
import { extend, filter } from '../../relation/build.js';
import { allOf, anyOf } from '../../relation/conditions.js';
import type { Dialect } from '../../relation/dialect.js';
import { quad } from '../../relation/quads/quads.js';
import { expr, type Scalar } from '../../relation/scalar.js';
import { type Flow, kept } from '../flow.js';
import type { TermPattern, TransformRule } from '../pipeline.js';
import { isAmong, isLiteral, startsWith } from './term-tests.js';

/** As in RDFpro, the tests see a quad as it came, and a component's `+` lists make one list. */
export function transform(flow: Flow, rules: readonly TransformRule[], dialect: Dialect): Flow {
  const tests = rules.filter((rule) => rule.kind !== 'set');
  const conditions = [...groupBy(tests, ({ kind, component }) => `${kind} ${component}`).values()].map((alike) => {
    const [{ kind, component }] = alike;
    const matches = matchesAny(
      quad[component],
      alike.flatMap(({ patterns }) => patterns),
      dialect,
    );
    return kind === 'keep' ? matches : expr`NOT (${matches})`;
  });
  const set = new Map(
    rules.flatMap((rule) => (rule.kind === 'set' ? [[rule.component, dialect.text(rule.term)]] : [])),
  );
  const passed = kept(flow, (quads) => filter(quads, allOf(conditions)));
  return { ...(set.size === 0 ? passed : { relation: extend(passed.relation, set) }), isHeld: flow.isHeld };
}

function matchesAny(term: Scalar, patterns: readonly TermPattern[], dialect: Dialect): Scalar {
  const constants = patterns.flatMap((pattern) => (pattern.kind === 'equals' ? pattern.text : []));
  const others = patterns.flatMap((pattern) => {
    if (pattern.kind !== 'literal') return pattern.kind === 'startsWith' ? startsWith(term, pattern.text, dialect) : [];
    return expr`${isLiteral(term, dialect)} AND ${dialect.finds(term, `"${pattern.suffix}\\z`)}`;
  });
  return anyOf([...(constants.length > 0 ? [isAmong(term, constants, dialect)] : []), ...others]);
}
