import { createToken, type IToken, type ITokenConfig, Lexer, type TokenType } from '@traqula/chevrotain';
import { findQueryEnd } from './find-query-end.js';

// Character classes of SPARQL 1.1, section 19.8. Surrogates stand for the astral planes.
const letter = String.raw`A-Za-z\u00C0-\u00D6\u00D8-\u00F6\u00F8-\u02FF\u0370-\u037D\u037F-\u1FFF\u200C\u200D\u2070-\u218F\u2C00-\u2FEF\u3001-\uDFFF\uF900-\uFDCF\uFDF0-\uFFFD`;
const nameCharacter = String.raw`${letter}_0-9\u00B7\u0300-\u036F\u203F\u2040`;
const localCharacter = String.raw`[${nameCharacter}:\-]|%[\dA-Fa-f]{2}|\\[!#$%&'()*+,./;=?@_~\-]`;
// Lengths are bounded so that no run of name characters is scanned again and again.
const prefix = String.raw`(?:[${letter}][${nameCharacter}.\-]{0,63})?:`;
const local = (character: string): string => String.raw`(?:\.{0,9}(?:${character})){0,4096}`;
const iriCharacter = String.raw`[^\0- <>"{}|^\x60]`;
const placeholder = String.raw`\{[^{}\n]{0,999}\}`;

export const variablePattern = `[?$][${nameCharacter}]+`;

const token = (label: string, pattern: ITokenConfig['pattern'], more: Partial<ITokenConfig> = {}): TokenType =>
  createToken({ name: label, label, pattern, line_breaks: true, ...more });

export const word = token('a name', /[A-Za-z_]\w*/);
export const variable = token('a variable', new RegExp(variablePattern));
export const number = token('a number', /(?:\d+\.\d*|\.?\d+)[Ee][+-]?\d+|\d*\.\d+|\d+/);
export const language = token('a language tag', /@[A-Za-z][\w-]*/);
export const string = token(
  'a string',
  new RegExp(
    ['"', "'"]
      .flatMap((quote) => [
        String.raw`${quote}{3}[^${quote}\\]*(?:(?:\\[^]|${quote}(?!${quote}{2}))[^${quote}\\]*){0,99999}${quote}{3}`,
        String.raw`${quote}(?!${quote}{2})[^${quote}\\\n]*(?:\\.[^${quote}\\\n]*){0,99999}${quote}`,
      ])
      .join('|'),
  ),
);

// Categories: SMS1 allows `{column}` inside these three, and SMS2 does not.
export const iri = token('an IRI', Lexer.NA);
export const prefixedName = token('a prefixed name', Lexer.NA);
export const blankLabel = token('a blank node', Lexer.NA);

export const binaryOperator = token('an operator', Lexer.NA);
export const sign = token('a sign', Lexer.NA, { categories: binaryOperator });
const operators = [
  token('an infix operator', /\|\||&&|[<>!]=|[=<>*/]/, { categories: binaryOperator }),
  token('plus or minus', /[+-]/, { categories: sign }),
];

const table = <Key extends string>(keys: readonly Key[], make: (key: Key) => TokenType): Record<Key, TokenType> =>
  Object.fromEntries(keys.map((key) => [key, make(key)])) as Record<Key, TokenType>;

export const symbols = table(['<<', '>>', '^^', '{', '}', '(', ')', '[', ']', '.', ',', ';', '!'], (text) =>
  token(`"${text}"`, text),
);

export const keywords = table(
  ['MAPPING', 'FROM', 'SQL', 'CSV', 'JSON', 'TO', 'WHERE', 'GRAPH', 'BIND', 'FILTER', 'UNNEST', 'AS', 'NOT', 'IN'],
  (text) => token(text, new RegExp(`${text}\\b`, 'i')),
);
export const prefixKeyword = token('PREFIX', /@?prefix\b/i);
export const baseKeyword = token('BASE', /@?base\b/i);
export const boolean = token('a boolean', /(?:true|false)\b/i);
export const typeKeyword = token('"a"', /a\b/);

const quoted = `${(string.PATTERN as RegExp).source}|<${iriCharacter}{0,65536}>`;

/** A query that is not closed takes the rest, and the parser misses the `TO`. */
function matchSql(text: string, offset: number, before: IToken[]): [string] | null {
  if (text[offset] !== '{' || before.at(-1)?.tokenType !== keywords.SQL) return null;
  return [text.slice(offset, (findQueryEnd(text, offset + 1, quoted) ?? text.length) + 1)];
}
export const sql = token('"{" and a query', matchSql);

/** Takes the rest of the text, so the lexer never fails and every error is the parser's. */
export const stray = token('a stray character', /[\s\S]+/);

export function vocabulary(placeholders: boolean): TokenType[] {
  const orPlaceholder = placeholders ? `|${placeholder}` : '';
  const localName = `(?![.\\-])${local(localCharacter + orPlaceholder)}`;
  return [
    token('white space', /\s+|#[^\n]*/, { group: Lexer.SKIPPED }),
    sql,
    variable,
    string,
    token('IRIREF', new RegExp(`<(?:${iriCharacter}${orPlaceholder}){0,65536}>`), { categories: iri }),
    token('BLANK_NODE_LABEL', new RegExp(`_:${localName}`), { categories: blankLabel }),
    token('PNAME', new RegExp(`${prefix}(?:${localName})?`), { categories: prefixedName }),
    number,
    prefixKeyword,
    baseKeyword,
    language,
    symbols['<<'],
    symbols['>>'],
    ...operators,
    ...Object.values(symbols).slice(2),
    ...Object.values(keywords),
    boolean,
    typeKeyword,
    word,
    stray,
    ...[iri, prefixedName, blankLabel, binaryOperator, sign],
  ];
}
