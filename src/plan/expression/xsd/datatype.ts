import { expr, type Scalar } from '../../../relation/scalar.js';
import type { Primitives } from '../primitives.js';

/** The primitive type whose operators a datatype has. */
export type XsdFamily =
  | 'boolean'
  | 'integer'
  | 'decimal'
  | 'float'
  | 'double'
  | 'dateTime'
  | 'date'
  | 'time'
  | 'gYear'
  | 'gYearMonth'
  | 'gMonth'
  | 'gMonthDay'
  | 'gDay'
  | 'duration'
  | 'hexBinary'
  | 'base64Binary'
  | 'anyURI'
  | 'string';

/** The cheap way to the canonical form, for the spellings that nearly all data has. */
export interface Shortcut {
  readonly applies: Scalar;
  /** Without it, such text is canonical as it is. */
  readonly rewrite?: { readonly when: Scalar; readonly to: Scalar };
}

/** An XSD 1.1 datatype. Its fragments repeat their argument, and none throws whatever the text is. */
export interface Datatype {
  readonly name: string;
  readonly family: XsdFamily;
  /** The lexical space, in what RE2, Java and JavaScript read alike. */
  readonly pattern: string;
  /** A further condition on text that fits the pattern. */
  restriction?(text: Scalar, ops: Primitives): Scalar;
  /** For valid text. Without it, valid text is canonical. */
  canonical?(text: Scalar, ops: Primitives): Scalar;
  shortcut?(text: Scalar, ops: Primitives): Shortcut;
  /** Its text can hold quotes and line breaks. */
  readonly freeText?: boolean;
}

export function isValid(text: Scalar, { pattern, restriction }: Datatype, ops: Primitives): Scalar {
  const fits = ops.matches(text, pattern);
  return restriction ? expr`(${fits} AND ${restriction(text, ops)})` : fits;
}

/** The canonical form, or NULL for text that is not valid. */
export function strictCanonical(text: Scalar, datatype: Datatype, ops: Primitives): Scalar {
  return ops.bind(
    text,
    (given) => expr`CASE WHEN ${isValid(given, datatype, ops)} THEN ${datatype.canonical?.(given, ops) ?? given} END`,
  );
}
