import { type CsvDialect, literally, quotedBody } from './csv-dialect.js';

export type CsvRecord =
  /** A cell with nothing in it, not even quotes, is undefined. `end` is past the line end. */
  | { readonly cells: (string | undefined)[]; readonly end: number; readonly fault?: undefined }
  /** `fault` completes a sentence that starts with the record. Reading goes on at the next line. */
  | { readonly fault: string; readonly end: number };

/** Reads the record at `start` of whole lines. Undefined if a quoted cell runs past them and more may follow. */
export type ReadRecord = (text: string, start: number, last: boolean) => CsvRecord | undefined;

/** The grammar of a record. Its text is UTF-8 with a character for each byte, which saves decoding it. */
export function recordReader(dialect: CsvDialect): ReadRecord {
  const { quote, escape: mark = '', spaced } = dialect;
  const separator = Buffer.from(dialect.separator).toString('latin1');
  const padding = separator === ' ' ? '' : ' *';
  const other = `[^${literally(separator.charAt(0) + mark)}\\r\\n]*`;
  const lookalikes = [
    ...(mark ? [`${literally(mark)}(?:${literally(separator)}|[^\\r\\n])?`] : []),
    ...(separator.length > 1 ? [`(?!${literally(separator)})${literally(separator.charAt(0))}`] : []),
  ];
  const bare = new RegExp(lookalikes.length > 0 ? `${other}(?:(?:${lookalikes.join('|')})${other})*` : other, 'y');
  const quoted = new RegExp(
    `${padding}${literally(quote)}(${quotedBody(dialect)})(${literally(quote)}${padding})?`,
    'y',
  );
  const lineEnd = /\r\n?|\n/g;
  // An escape before anything else stays, so that `C:\data` keeps its backslash.
  const escaped = `${literally(mark)}(${[mark, quote, separator].filter(Boolean).map(literally).join('|')})`;
  const bareEscapes = new RegExp(escaped, 'g');
  const quotedEscapes = new RegExp(`${literally(quote)}(${literally(quote)})|${escaped}`, 'g');
  const unquote = (body: string): string =>
    mark ? body.replace(quotedEscapes, '$1$2') : body.replaceAll(quote + quote, () => quote);

  const endOfLine = (text: string, from: number): number => {
    lineEnd.lastIndex = from;
    return lineEnd.test(text) ? lineEnd.lastIndex : text.length;
  };
  const endsCell = (text: string, at: number): boolean =>
    text[at] === '\n' || text[at] === '\r' || text.startsWith(separator, at);

  return (text, start, last) => {
    const cells: (string | undefined)[] = [];
    for (let at = start; ; at += separator.length) {
      if (spaced && at > start && text[at] === ' ') at++;
      quoted.lastIndex = at;
      const match = quote && (text[at] === quote || text[at] === ' ') ? quoted.exec(text) : null;
      const body = match?.[1] ?? '';
      if (match && match[2] === undefined) {
        return last ? { fault: 'opens a quote that is never closed', end: endOfLine(text, at) } : undefined;
      }
      if (match && endsCell(text, quoted.lastIndex)) {
        cells.push(unquote(body));
        at = quoted.lastIndex;
      } else {
        const fault = match && closingFault(body, separator);
        if (fault) return { fault, end: endOfLine(text, at) };
        bare.lastIndex = at;
        bare.test(text);
        const cell = text.slice(at, bare.lastIndex);
        cells.push((mark ? cell.replace(bareEscapes, '$1') : cell) || undefined);
        at = bare.lastIndex;
      }
      if (!text.startsWith(separator, at)) return { cells, end: endOfLine(text, at) };
    }
  };
}

/** `"Heavy" metal` is a cell as it stands. With a separator or a line break inside, nobody can tell where it ends. */
function closingFault(body: string, separator: string): string | undefined {
  if (body.endsWith('\\')) return 'has a backslash before a quote (if that is an escape, set csv.escape=\\\\)';
  if (/[\r\n]/.test(body)) return 'opens a quote that is not closed at the end of a cell';
  return body.includes(separator)
    ? 'has text after a closing quote (a quote inside quotes is written twice)'
    : undefined;
}
