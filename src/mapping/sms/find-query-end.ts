// A mapping does not say which database it is for, and their quotes differ: 'C:\' is a whole string only in some.

const plain = (quote: string): string => `${quote}[^${quote}]*${quote}`;
const escaped = (quote: string): string => String.raw`${quote}[^${quote}\\]*(?:\\[^][^${quote}\\]*){0,99999}${quote}`;
const wordStart = String.raw`(?<![\w$\x80-\uFFFF])`;
const dashes = '--[^\\n\\r]*';
const flatComment = String.raw`/\*[^]*?(?:\*/|$)`;

/** What each family of databases reads as one string, name or comment. Comments nest unless a row says otherwise. */
const quotings: Readonly<Record<string, readonly string[]>> = {
  postgresql: [
    `${wordStart}E(?:${escaped("'")}){1,99999}`,
    plain("'"),
    plain('"'),
    String.raw`${wordStart}(?<tag>\$(?:[A-Z_\x80-\uFFFF][\w\x80-\uFFFF]{0,62})?\$)[^]*?(?:\k<tag>|$)`,
    dashes,
  ],
  mysql: [escaped("'"), plain('"'), plain('`'), String.raw`(?:#|--(?=\s))[^\n]*`, flatComment],
  spark: [`${wordStart}R(?:${plain("'")}|${plain('"')})`, escaped("'"), escaped('"'), plain('`'), dashes],
  sqlServer: [plain("'"), plain('"'), String.raw`\[[^\]]*(?:\]\][^\]]*){0,999}\]?`, dashes],
  oracle: [
    String.raw`${wordStart}N?Q'(?:\[[^]*?(?:\]'|$)|\{[^]*?(?:\}'|$)|\([^]*?(?:\)'|$)|<[^]*?(?:>'|$)|(?<mark>\S)[^]*?(?:\k<mark>'|$))`,
    plain("'"),
    plain('"'),
    dashes,
    flatComment,
  ],
};

/** No query goes on past a quote that is never closed, or into the next mapping. */
const lexers = Object.values(quotings).map(
  (quoted) => new RegExp([...quoted, String.raw`/\*|[{}]|(?<stop>['"]|\bFROM\s+SQL\s*\{)`].join('|'), 'gi'),
);

const gap = String.raw`\s*(?:#[^\n]*(?:\n\s*|$)){0,999}`;
const to = new RegExp(`${gap}TO${gap}\\{`, 'iy');
const where = new RegExp(`${gap}WHERE${gap}\\{`, 'iy');
const nextStatement = new RegExp(`${gap}(?:$|;|(?:MAPPING|@?PREFIX|@?BASE)\\b)`, 'iy');

/**
 * The index of the `}` that closes the query which starts at `start`: the first that `TO {` follows, outside the
 * query's quotes and comments. `smsQuoted` matches the strings and IRIs of the mapping around it.
 */
export function findQueryEnd(text: string, start: number, smsQuoted: string): number | undefined {
  const ends = [...new Set(lexers.flatMap((lexer) => endBy(lexer, text, start) ?? []))].sort((a, b) => a - b);
  if (ends.length > 1) return ends.find((end) => endsMapping(text, end, smsQuoted)) ?? ends.at(-1);
  return ends[0] ?? firstBeforeTo(text, start);
}

function endBy(lexer: RegExp, text: string, start: number): number | undefined {
  // JDBC has escapes in braces, such as {d '2020-01-02'}.
  let depth = 0;
  lexer.lastIndex = start;
  for (let found = lexer.exec(text); found && !found.groups?.stop; found = lexer.exec(text)) {
    if (found[0] === '/*') lexer.lastIndex = afterNestedComment(text, found.index);
    if (found[0] === '{') depth++;
    if (found[0] === '}' && depth-- === 0) return after(to, text, found.index + 1) ? found.index : undefined;
  }
  return undefined;
}

function afterNestedComment(text: string, start: number): number {
  return afterBalanced(/\/\*|\*\//g, ['/*', '*/'], text, start + 2) ?? text.length;
}

/** Whether the rest of a mapping follows, and not the rest of a string that another database would still be in. */
function endsMapping(text: string, end: number, smsQuoted: string): boolean {
  const tokens = new RegExp(String.raw`${smsQuoted}|#[^\n]*|\\.|[{}]`, 'g');
  const afterBlock = (opening: RegExp, at: number): number | undefined => {
    const inside = after(opening, text, at);
    return inside && afterBalanced(tokens, ['{', '}'], text, inside);
  };
  const triplesEnd = afterBlock(to, end + 1);
  return !!triplesEnd && after(nextStatement, text, afterBlock(where, triplesEnd) ?? triplesEnd) !== undefined;
}

/** For a query whose last line ends in a comment. If a quote is left open instead, the database says so. */
function firstBeforeTo(text: string, start: number): number | undefined {
  const closing = new RegExp(`\\}${gap}(TO${gap}\\{)?`, 'gi');
  closing.lastIndex = start;
  for (let found = closing.exec(text); found; found = closing.exec(text)) if (found[1]) return found.index;
  return undefined;
}

function after(sticky: RegExp, text: string, at: number): number | undefined {
  sticky.lastIndex = at;
  return sticky.test(text) ? sticky.lastIndex : undefined;
}

/** `inside` is just past an opening mark. */
function afterBalanced(tokens: RegExp, [open, close]: string[], text: string, inside: number): number | undefined {
  let depth = 1;
  tokens.lastIndex = inside;
  for (let found = tokens.exec(text); found; found = tokens.exec(text)) {
    if (found[0] === open) depth++;
    if (found[0] === close && --depth === 0) return tokens.lastIndex;
  }
  return undefined;
}
