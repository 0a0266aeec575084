import { allOf } from '../../../relation/conditions.js';
import { expr, type Scalar } from '../../../relation/scalar.js';
import type { ExpressionContext } from '../context.js';
import { effectiveBoolean } from '../effective-boolean.js';
import { when } from '../primitives.js';
import type { Evaluated, Fault, Value } from '../value.js';
import { booleanVariant, faultsWhere, isBound, only, unite, variantWhere, withFaults } from '../variants.js';
import type { FunctionTable } from './sparql-function.js';

export const truthValue = ({ sql, faults }: Evaluated, { scope }: ExpressionContext): Value =>
  only(booleanVariant(sql, scope), faults);

/** SQL's NULL is SPARQL's error here. An operand's fault is none where another operand decides. */
export function connect(operator: 'AND' | 'OR', values: readonly Value[], context: ExpressionContext): Evaluated {
  const truths = values.map((value) => effectiveBoolean(value, context));
  const sql = context.scope.define(
    balanced(
      operator,
      truths.map((truth) => truth.sql),
    ),
  );
  return {
    sql,
    faults: faultsWhere(
      expr`${sql} IS NULL`,
      truths.flatMap(({ faults }) => faults),
    ),
  };
}

/** Engines recurse over a chain, and an IN can have thousands of items. */
function balanced(operator: 'AND' | 'OR', conditions: readonly Scalar[]): Scalar {
  if (conditions.length <= 1) return conditions[0] ?? String(operator === 'AND');
  const half = conditions.length >> 1;
  return expr`(${balanced(operator, conditions.slice(0, half))} ${operator} ${balanced(operator, conditions.slice(half))})`;
}

export const negated = ({ sql, faults }: Evaluated): Evaluated => ({ sql: expr`NOT ${sql}`, faults });

const valueWhere = (condition: Scalar, { variants, faults }: Value, { scope }: ExpressionContext): Value => ({
  variants: variants.map((variant) => variantWhere(condition, variant, scope)),
  faults: faultsWhere(condition, faults),
});

const doubtsOf = ({ faults }: Value): Fault[] => faults.filter(({ isDoubt }) => isDoubt);

const isUndoubted = (value: Value): Scalar => allOf(doubtsOf(value).map((doubt) => expr`(${doubt.when}) IS NOT TRUE`));

function bound(value: Value): Evaluated {
  const faults = doubtsOf(value);
  return { sql: faults.length > 0 ? when(isUndoubted(value), isBound(value)) : isBound(value), faults };
}

/** Each argument's fault is handled by the arguments after it. A lone argument's is handled too: that is its point. */
function coalesce(values: readonly Value[], context: ExpressionContext): Value {
  const { scope } = context;
  const chosen: Value[] = [];
  let isOpen: Scalar = 'true';
  for (const [at, value] of values.entries()) {
    const isFallback = at > 0 && at === values.length - 1;
    chosen.push(valueWhere(isOpen, isFallback ? value : { ...value, faults: doubtsOf(value) }, context));
    if (isBound(value) === 'true') break;
    isOpen = scope.define(expr`${isOpen} AND NOT ${isBound(value)} AND ${isUndoubted(value)}`);
  }
  return unite(chosen, scope);
}

export const logicFunctions: FunctionTable = {
  '&&': (call, ...values) => truthValue(connect('AND', values, call), call),
  '||': (call, ...values) => truthValue(connect('OR', values, call), call),
  '!': (call, value) => truthValue(negated(effectiveBoolean(value, call)), call),
  BOUND: (call, value) => truthValue(bound(value), call),
  COALESCE: (call, ...values) => coalesce(values, call),
  IF: (call, condition, chosen, other) => {
    const test = effectiveBoolean(condition, call);
    const branches = [valueWhere(test.sql, chosen, call), valueWhere(expr`NOT ${test.sql}`, other, call)];
    return withFaults(unite(branches, call.scope), test);
  },
};
