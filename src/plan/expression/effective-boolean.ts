import { expr, type Scalar } from '../../relation/scalar.js';
import type { ExpressionContext } from './context.js';
import { type Family, type Operand, operandsOf, typeError } from './operands.js';
import { when } from './primitives.js';
import { isPresent } from './text.js';
import type { Evaluated, Value } from './value.js';
import { xsdName } from './variants.js';
import { datatypes } from './xsd/datatypes.js';

const isNotEmpty = ({ sql }: Operand): Scalar => expr`${sql} <> ''`;
const isNotZero = ({ sql }: Operand): Scalar => expr`${sql} <> '0'`;
const isOrdinary = ({ sql }: Operand): Scalar => expr`${sql} NOT IN ('0.0E0', '-0.0E0', 'NaN')`;

const truths: Partial<Record<Family, (operand: Operand) => Scalar>> = {
  boolean: ({ native, sql }) => native ?? expr`${sql} = 'true'`,
  string: isNotEmpty,
  tagged: isNotEmpty,
  integer: isNotZero,
  decimal: isNotZero,
  float: isOrdinary,
  double: isOrdinary,
};

/** Undefined for a type that has no truth value. */
export function truthOf(operand: Operand): Scalar | undefined {
  if (operand.family !== 'other') return truths[operand.family]?.(operand);
  const declared = datatypes.get(xsdName(operand.type) ?? '')?.family;
  return declared && truths[declared] && when(isPresent(operand.text), 'false');
}

/** SPARQL 1.1, section 17.2.2, as an SQL BOOLEAN that is cheap to repeat. */
export function effectiveBoolean(value: Value, { scope }: ExpressionContext): Evaluated {
  const operands = operandsOf(value, scope);
  const known = operands.flatMap((operand) => truthOf(operand) ?? []);
  const errors = operands
    .filter((operand) => !truthOf(operand))
    .map((operand) => typeError(operand, 'which is neither true nor false'));
  const sql = known.length > 1 ? expr`coalesce(${known})` : (known[0] ?? 'CAST(NULL AS BOOLEAN)');
  return { sql: scope.define(sql), faults: [value, ...errors].flatMap(({ faults }) => faults) };
}
