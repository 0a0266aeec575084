import { nearestName } from '../../errors/nearest-name.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { Expression } from '../../mapping/mapping.js';
import { expr } from '../../relation/scalar.js';
import { castValue } from './cast-value.js';
import { columnValue } from './column-value.js';
import { constantValue } from './constant-value.js';
import type { ExpressionContext } from './context.js';
import { freshValue } from './fresh-value.js';
import { functions } from './functions/functions.js';
import { textOrigin } from './spelling/text-origin.js';
import { templateValue } from './template-value.js';
import type { Value } from './value.js';
import { integerVariant, mergeFaults, only, unbound, xsdName } from './variants.js';
import { datatypes } from './xsd/datatypes.js';

/** Compiles an expression to SQL over the rows of `context.scope`. Mistakes in the mapping itself throw. */
export function compileExpression(expression: Expression, context: ExpressionContext): Value {
  const { scope } = context;
  const compile = (inner: Expression): Value => compileExpression(inner, context);
  const derived = (value: Value, inputs: readonly (string | Value)[], name?: string): Value => ({
    variants: value.variants,
    origin: textOrigin(inputs, name),
    faults: mergeFaults(value.faults, scope),
    column: inputs.map((input) => (typeof input === 'string' ? undefined : input.column)).find(Boolean),
  });
  switch (expression.kind) {
    case 'constant':
      return only(constantValue(expression.term));
    case 'variable':
      return context.variables.get(expression.name) ?? unbound;
    case 'column': {
      const column = context.column(expression);
      return column ? columnValue(column, scope) : unbound;
    }
    case 'rowNumber':
      return only({ ...integerVariant(expr`CAST(${context.rowNumber} AS BIGINT)`, 12, scope), uniqueToRow: true });
    case 'fresh':
      return only(freshValue(expression, context));
    case 'template': {
      const parts = expression.parts.map((part) => (typeof part === 'string' ? part : compile(part)));
      return derived(templateValue(expression.yields, parts, context), parts);
    }
    case 'cast': {
      const argument = compile(expression.argument);
      return derived(castValue(castTarget(expression), argument, context), [argument]);
    }
    case 'call': {
      const { name, place } = expression;
      const values = expression.arguments.map(compile);
      const apply = functions[name];
      if (!apply) throw new QuadrilleError('unknown-function', `There is no function ${name}.`, { place });
      return derived(apply({ ...context, name, place }, ...values), values, name);
    }
  }
}

function castTarget({ datatype, place }: Expression & { kind: 'cast' }): string {
  const name = xsdName({ kind: 'literal', datatype });
  if (name === 'string' || (name !== undefined && datatypes.has(name))) return name;
  const nearest = name === undefined ? '' : `Did you mean xsd:${nearestName(name, ['string', ...datatypes.keys()])}? `;
  throw new QuadrilleError('unknown-function', `<${datatype}> is not a function, or a datatype that has a cast.`, {
    place,
    hint: `${nearest}STRDT gives a value any datatype.`,
  });
}
