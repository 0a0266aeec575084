import type { Scalar } from '../../relation/scalar.js';
import type { Scope } from '../scope.js';
import { type FloatType, primitives } from './primitives.js';
import type { Variant } from './value.js';
import { canonicalVariant } from './variants.js';
import { floatText } from './xsd/floats.js';

export type FloatFamily = 'float' | 'double';

export const floatTypes: Record<FloatFamily, FloatType> = { float: 'FLOAT', double: 'DOUBLE' };

export function floatVariant(family: FloatFamily, number: Scalar, scope: Scope): Variant {
  const native = scope.define(number);
  return {
    ...canonicalVariant(family, floatText(native, floatTypes[family], primitives(scope.dialect)), scope),
    native,
  };
}
