import type { Sql } from '../../../relation/dialect.js';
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
  readonly applies: Sql;
  /** Without it, such text is canonical as it is. */
  readonly rewrite?: { readonly when: Sql; readonly to: Sql };
}

/** An XSD 1.1 datatype. Its fragments repeat their argument, and none throws whatever the text is. */
export interface Datatype {
  readonly name: string;
  readonly family: XsdFamily;
  /** The lexical space, in what RE2, Java and JavaScript read alike. */
  readonly pattern: string;
  /** A further condition on text that fits the pattern. */
  restriction?(text: Sql, ops: Primitives): Sql;
  /** For valid text. Without it, valid text is canonical. */
  canonical?(text: Sql, ops: Primitives): Sql;
  shortcut?(text: Sql, ops: Primitives): Shortcut;
  /** Its text can hold quotes and line breaks. */
  readonly freeText?: boolean;
}

export function isValid(text: Sql, { pattern, restriction }: Datatype, ops: Primitives): Sql {
  const fits = ops.matches(text, pattern);
  return restriction ? `(${fits} AND ${restriction(text, ops)})` : fits;
}

/** The canonical form, or NULL for text that is not valid. */
export function strictCanonical(text: Sql, datatype: Datatype, ops: Primitives): Sql {
  return ops.bind(
    text,
    (given) => `CASE WHEN ${isValid(given, datatype, ops)} THEN ${datatype.canonical?.(given, ops) ?? given} END`,
  );
}
