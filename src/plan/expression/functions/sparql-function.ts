import type { Place } from '../../../errors/quadrille-error.js';
import type { ExpressionContext } from '../context.js';
import type { Value } from '../value.js';

export interface Call extends ExpressionContext {
  readonly name: string;
  readonly place?: Place;
}

export interface SparqlFunction {
  readonly arity: readonly [least: number, most: number];
  compile(call: Call, ...values: Value[]): Value;
}

export type FunctionTable = Readonly<Record<string, SparqlFunction>>;

export const taking = (least: number, most: number, compile: SparqlFunction['compile']): SparqlFunction => ({
  arity: [least, most],
  compile,
});

export const unary = (compile: (call: Call, value: Value) => Value): SparqlFunction => taking(1, 1, compile);

export const binary = (compile: (call: Call, left: Value, right: Value) => Value): SparqlFunction =>
  taking(2, 2, compile);
