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
  const opening = new RegExp(padding + literally(quote), 'y');
  const closing = new RegExp(literally(quote) + padding, 'y');
  const bodyPiece = new RegExp(quotedBody(dialect, '{0,10000}'), 'y');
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
  // A cell may hold millions of quotes, which one match would need too much stack for.
  const endOfBody = (text: string, from: number): number => {
    let end = from;
    for (bodyPiece.lastIndex = from; bodyPiece.test(text) && bodyPiece.lastIndex > end; ) end = bodyPiece.lastIndex;
    return end;
  };
  const endsCell = (text: string, at: number): boolean =>
    text[at] === '\n' || text[at] === '\r' || text.startsWith(separator, at);

  return (text, start, last) => {
    const cells: (string | undefined)[] = [];
    const bareCells: number[] | undefined = spaced ? [] : undefined;
    for (let at = start; ; at += separator.length) {
      opening.lastIndex = at;
      const isQuoted = quote !== '' && opening.test(text);
      closing.lastIndex = isQuoted ? endOfBody(text, opening.lastIndex) : at;
      const body = isQuoted ? text.slice(opening.lastIndex, closing.lastIndex) : '';
      if (isQuoted && !closing.test(text)) {
        return last ? { fault: 'opens a quote that is never closed', end: endOfLine(text, at) } : undefined;
      }
      if (isQuoted && endsCell(text, closing.lastIndex)) {
        cells.push(unquote(body));
        at = closing.lastIndex;
      } else {
        const fault = isQuoted && closingFault(body, separator);
        if (fault) return { fault, end: endOfLine(text, at) };
        bare.lastIndex = at;
        bare.test(text);
        const cell = text.slice(at, bare.lastIndex);
        if (cell !== '' && at > start) bareCells?.push(cells.length);
        cells.push((mark ? cell.replace(bareEscapes, '$1') : cell) || undefined);
        at = bare.lastIndex;
      }
      if (text.startsWith(separator, at)) continue;
      if (bareCells?.every((place) => cells[place]?.startsWith(' '))) {
        for (const place of bareCells) cells[place] = cells[place]?.slice(1) || undefined;
      }
      return { cells, end: endOfLine(text, at) };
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

/** A cell as people read it, trimmed. */
export const toText = (cell = ''): string =>
  (/[\x80-\xff]/.test(cell) ? Buffer.from(cell, 'latin1').toString() : cell).trim();

/** Such a row is no record, and is not counted. */
export const isBlank = (record: CsvRecord): boolean =>
  record.fault === undefined && record.cells.every((cell) => !cell || /^[ \t]*$/.test(cell));
