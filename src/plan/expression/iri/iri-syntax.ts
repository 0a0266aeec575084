import { expr, type Scalar } from '../../../relation/scalar.js';
import type { Primitives } from '../primitives.js';

// RFC 3987, section 2.2. Only character classes repeat, since Java overflows its stack on a long repeated group.

const planes = Array.from({ length: 13 }, (_, at) => (at + 1).toString(16)).map(
  (plane) => `\\x{${plane}0000}-\\x{${plane}FFFD}`,
);
export const ucschar = `\\x{A0}-\\x{D7FF}\\x{F900}-\\x{FDCF}\\x{FDF0}-\\x{FFEF}${planes.join('')}\\x{E1000}-\\x{EFFFD}`;
export const unreserved = 'A-Za-z0-9._~\\-';
export const scheme = '[A-Za-z][A-Za-z0-9+.\\-]*:';

const privateUse = '\\x{E000}-\\x{F8FF}\\x{F0000}-\\x{FFFFD}\\x{100000}-\\x{10FFFD}';
const name = `${unreserved}${ucschar}!$&'()*+,;=%`;
const authority = `(?:[${name}:]*@)?(?:\\[[0-9A-Fa-f.]*:[0-9A-Fa-f:.]+\\]|[${name}]*)(?::\\d*)?`;
const path = `[${name}:@/]*`;
const hierarchy = `(?://${authority}(?:/${path})?|/?(?:[${name}:@]${path})?)`;
const absolute = `${scheme}${hierarchy}(?:\\?[${name}:@/?${privateUse}]*)?(?:#[${name}:@/?]*)?`;
const strayPercent = '%[0-9A-Fa-f]?(?:[^0-9A-Fa-f]|$)';

/** What most IRIs look like. It is far cheaper to compile and to run than the whole grammar. */
export const plainIri = `https?://[A-Za-z0-9.\\-]+(?:/[${unreserved}/?=&:,+]*)?(?:#[${unreserved}]*)?`;

export const isIriSql = (text: Scalar, ops: Primitives): Scalar =>
  expr`(${ops.matches(text, absolute)} AND NOT ${ops.finds(text, strayPercent)})`;

const inJavaScript = (pattern: string): RegExp => new RegExp(pattern.replaceAll('\\x{', '\\u{'), 'u');
const [absoluteIri, strayPercentSign] = [inJavaScript(`^${absolute}$`), inJavaScript(strayPercent)];

export const isIri = (text: string): boolean => absoluteIri.test(text) && !strayPercentSign.test(text);
