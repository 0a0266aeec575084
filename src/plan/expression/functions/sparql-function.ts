import type { Place } from '../../../errors/quadrille-error.js';
import type { ExpressionContext } from '../context.js';
import type { Value } from '../value.js';

export interface Call extends ExpressionContext {
  readonly name: string;
  readonly place?: Place;
}

/** The parsers have checked the number of arguments. */
export type SparqlFunction = (call: Call, ...values: Value[]) => Value;

export type FunctionTable = Readonly<Record<string, SparqlFunction>>;
