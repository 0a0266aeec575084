import type { Expression } from '../mapping/mapping.js';
import { column, type Scalar } from '../relation/scalar.js';
import type { ExpressionContext } from './expression/context.js';

/** The calls with which R2RML and RML build terms. */
const termBuilders = ['STRDT', 'STRLANG', 'IRI', 'BNODE', 'STR'];

/** For each variable, what `inputColumns` gave for its expression. */
export type VariableInputs = ReadonlyMap<string, readonly Scalar[] | undefined>;

/**
 * The columns that decide whether an expression that cannot fail has a value, or undefined where that takes
 * evaluating it. Knowing them, the planner counts quads without converting a value twice or keeping a copy.
 */
export function inputColumns(
  expression: Expression | string,
  context: ExpressionContext,
  variables: VariableInputs,
): readonly Scalar[] | undefined {
  const ofAll = (parts: readonly (Expression | string)[]): Scalar[] | undefined => {
    const inputs = parts.map((part) => inputColumns(part, context, variables));
    return inputs.includes(undefined) ? undefined : (inputs as Scalar[][]).flat();
  };
  if (typeof expression === 'string') return [];
  switch (expression.kind) {
    case 'constant':
    case 'rowNumber':
    case 'fresh':
      return [];
    case 'column': {
      const found = context.column(expression);
      return found && [column(found.sql)];
    }
    case 'variable':
      return variables.get(expression.name);
    case 'cast':
      return ofAll([expression.argument]);
    case 'template':
      return ofAll(expression.parts);
    case 'call':
      return termBuilders.includes(expression.name) ? ofAll(expression.arguments) : undefined;
  }
}
