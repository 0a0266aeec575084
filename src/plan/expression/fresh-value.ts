import type { Expression } from '../../mapping/mapping.js';
import { expr, type Scalar } from '../../relation/scalar.js';
import type { ExpressionContext } from './context.js';
import { floatVariant } from './float-variant.js';
import { digest, primitives } from './primitives.js';
import type { Variant } from './value.js';
import { xsdType } from './variants.js';

/** A function of the row's number, so that every pass over the table, and every retry, sees the same value. */
export function freshValue({ yields, site }: Expression & { kind: 'fresh' }, context: ExpressionContext): Variant {
  const { scope, seeds } = context;
  const ops = primitives(scope.dialect);
  const row = ops.asText(context.rowNumber);
  const unique = { needsNoEscape: true, uniqueToRow: true };
  if (yields === 'blank') {
    const label = context.nodeLabel?.(site) ?? { name: digest(site) };
    return {
      ...unique,
      type: { kind: 'blank' },
      text: { prefix: `r${label.name}_`, sql: scope.define(label.row ?? row), suffix: '' },
    };
  }
  const bits = scope.define(expr`md5(${ops.text(`${seeds.job} ${seeds.source} ${site} `)} || ${row})`);
  const hex = (start: number, length: number): Scalar => expr`substr(${bits}, ${start}, ${length})`;
  if (yields === 'random') {
    return floatVariant('double', expr`CAST(${ops.parseHex(hex(1, 13))} AS DOUBLE) / ${2 ** 52}`, scope);
  }
  const variant = expr`translate(${hex(17, 1)}, '01234567cdef', '89ab89ab89ab')`;
  const groups = [hex(1, 8), "'-'", hex(9, 4), "'-4'", hex(14, 3), "'-'", variant, hex(18, 3), "'-'", hex(21, 12)];
  const sql = scope.define(expr`concat(${groups})`);
  return yields === 'uuidIri'
    ? { ...unique, type: { kind: 'iri' }, text: { prefix: 'urn:uuid:', sql, suffix: '' } }
    : { ...unique, type: xsdType('string'), text: { prefix: '', sql, suffix: '' } };
}
