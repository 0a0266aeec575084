import type { Scalar } from '../../../relation/scalar.js';
import type { Question } from '../evidence.js';
import type { Primitives } from '../primitives.js';
import type { Fault, TextOrigin } from '../value.js';

/** How one column writes the values of a datatype. */
export interface Spelling {
  /** Rewrites the text in XSD's spelling. What has no single meaning becomes NULL, or stays invalid. */
  respell(text: Scalar): Scalar;
  /** A cheaper `respell`, for the spelling that most of the column has. Its result is right, or fails the shortcut. */
  usually?(text: Scalar): Scalar;
  /** Where text that is valid XSD means something else, or may, as `1.234` beside `1,5`. */
  readonly misleads?: Scalar;
  /** Where there is more to say of a failed value than that it is invalid. */
  readonly refusals?: readonly Omit<Fault, 'value' | 'column'>[];
}

/** Text that people wrote. */
export interface Written extends Pick<Question, 'text' | 'column' | 'isCell'> {
  /** Given where the mapping may have written a point into it. */
  readonly origin?: TextOrigin;
}

/** With the no-break spaces that spreadsheets write. */
export const space = '[ \\t\\r\\n\\x{A0}\\x{202F}]';

export const trimmed = (text: Scalar, ops: Primitives): Scalar => ops.replaceAll(text, `\\A${space}+|${space}+\\z`, '');
