import { isUtf8 } from 'node:buffer';
import { parse } from 'csv-parse/sync';
import { QuadrilleError } from '../../../errors/quadrille-error.js';
import { hasExtension } from '../../../files/compression/compressions.js';
import type { ColumnNeed } from '../../../plan/match-column.js';
import type { DecimalComma } from '../../../plan/table.js';
import { encodingError, encodingOf, headText } from '../encoding.js';
import { type FileSettings, howToSet } from '../file-settings.js';
import { maxColumns, maxHeadBytes, maxTitleRows } from '../limits.js';
import { chooseHeader, type HeadRecord, lineCount, namedWidth, sampleRows } from './choose-header.js';
import { type CsvDialect, literally, quotedBody } from './csv-dialect.js';
import { findDecimalComma, mayHoldCommaNumber } from './decimal-comma.js';
import { type LeftOut, leftOutOf } from './left-out.js';
import { refuseRecordsAbove } from './titles.js';

export interface CsvHead extends CsvDialect, Pick<FileSettings, 'footer'> {
  /** One for each cell of a record. Without a header, `0`, `1` and so on. */
  readonly names: readonly string[];
  /** A record needs this many cells. The columns after them have no name, as after a trailing separator. */
  readonly namedWidth: number;
  /** The lines above the first data record: `sep=`, titles and the header. */
  readonly linesAbove: number;
  readonly titles?: LeftOut;
  readonly decimalComma?: DecimalComma;
  /** As `TextDecoder` names it. */
  readonly encoding: string;
  readonly lineEnd: '\n' | '\r\n' | '\r';
}

const sampleCharacters = 65_536;
const usualSeparators = [',', '\t', ';', '|'];

type Marks = Omit<CsvDialect, 'spaced'>;

/**
 * Settles a file's dialect and header from its first bytes, unpacked. The header is the first row that has
 * the needed names; without needs, the shape of the rows decides. Undefined for a file with nothing in it.
 * Names are not checked against the needs here: where none fit, this gives the likeliest header.
 */
export function settleCsvHead(
  bytes: Uint8Array,
  path: string,
  needs: readonly ColumnNeed[],
  settings: FileSettings,
): CsvHead | undefined {
  const encoding = encodingOf(bytes, settings.encoding);
  const decoded = headText(bytes, encoding, path);
  const [hintLine = '', hinted] = /^"?sep=(.)"?[,;\t]*(?:\r\n?|\n)/i.exec(decoded) ?? [];
  const text = decoded.slice(hintLine.length).replace(/\r\n?/g, '\n');
  const fixed = settings.separator ?? hinted;
  const separators = fixed ? [fixed] : likelySeparators(path, text);
  const read = (separator: string, count: number): HeadRecord[] =>
    parseRecords(text, { ...settings, separator }, count);
  const header = chooseHeader(
    separators,
    read,
    settings.header ? needs : [],
    path,
    settings.titles === false ? 0 : maxTitleRows,
  );
  if (!header && !/[^\s,;|"]/.test(text)) return undefined;
  const lines = text.split('\n', (header?.lastLine ?? 0) + 1);
  if (!header || (bytes.length >= maxHeadBytes && lines.length === header.lastLine)) {
    throw new QuadrilleError('bad-header', `The first row does not end within ${maxHeadBytes / 2 ** 20} MiB.`, {
      place: { file: path },
      hint: 'Check that it closes each quote, and that this is a CSV file.',
    });
  }
  const { separator, cells, lastLine } = header;
  const place = { file: path, line: (hinted ? 1 : 0) + lastLine };
  if (encoding === 'utf-8' && !isUtf8(bytes) && cells.some((name) => name.includes('\ufffd'))) {
    throw encodingError(encoding, path, place.line);
  }
  if (cells.length > maxColumns) {
    throw new QuadrilleError(
      'too-many-columns',
      `This file has ${cells.length} columns, and the limit is ${maxColumns}.`,
      {
        place,
        hint: 'Check csv.separator, or split the file.',
      },
    );
  }
  const dialect = { separator, quote: settings.quote, escape: settings.escape };
  const firstLine = lastLine - lineCount(header);
  const titles = settings.header ? leftOutOf(lines.slice(0, firstLine), hinted ? 2 : 1, separator) : undefined;
  if (titles && !settings.titles) refuseRecordsAbove(header, read(separator, titles.count + 1 + sampleRows), place);
  const spaced =
    separator !== ' ' && (settings.spaced ?? isSpaced(lines.slice(firstLine, lastLine).join('\n'), dialect));
  if (spaced && !settings.header && !settings.spaced) {
    throw new QuadrilleError('ambiguous-separator', 'A space follows each separator, and may be part of the cells.', {
      place,
      hint: howToSet('csv.spaced=true to leave the spaces out, or csv.spaced=false to keep them,'),
    });
  }
  const names = cells.map((cell, at) =>
    settings.header ? (spaced && at > 0 ? cell.replace(/^ /, '') : cell) : String(at),
  );
  const sample = mayHoldCommaNumber(text.slice(0, sampleCharacters), separator)
    ? read(separator, lastLine + sampleRows).filter((row) => !settings.header || row.lastLine > lastLine)
    : [];
  return {
    ...dialect,
    spaced,
    names,
    decimalComma: findDecimalComma(
      sample.length > 0 ? names : [],
      sample.map((row) => row.cells),
    ),
    namedWidth: settings.header ? namedWidth(header) : names.length,
    linesAbove: settings.header ? place.line : place.line - lastLine,
    titles,
    footer: settings.footer,
    encoding,
    lineEnd: (/\r\n?|\n/.exec(decoded.slice(hintLine.length))?.[0] ?? '\n') as CsvHead['lineEnd'],
  };
}

/** The one that the file's name implies comes first, and is all there is for a single column. */
function likelySeparators(path: string, text: string): string[] {
  const implied = hasExtension(path, ['tsv', 'tab']) ? '\t' : ',';
  return [implied, ...usualSeparators.filter((separator) => separator !== implied && text.includes(separator))];
}

function parseRecords(text: string, dialect: Marks, count: number): HeadRecord[] {
  const { separator, quote } = dialect;
  const isPadded = quote !== '' && separator !== ' ' && (text.includes(` ${quote}`) || text.includes(`${quote} `));
  const records: HeadRecord[] = [];
  parse(isPadded ? text.replace(paddedCells(dialect), '$1') : text, {
    delimiter: separator,
    record_delimiter: '\n',
    quote: quote || null,
    escape: dialect.escape ?? (quote || null),
    relax_quotes: true,
    relax_column_count: true,
    skip_records_with_empty_values: true,
    // The bytes may end inside a quoted cell.
    skip_records_with_error: true,
    to: count,
    on_record: (cells: string[], { lines }) => {
      records.push({ separator, cells, lastLine: lines });
      return null;
    },
  });
  return records;
}

/** Quoted cells with any spaces around them, as people type `1, "Smith, John"`. */
function paddedCells(dialect: Marks): RegExp {
  const edge = `${literally(dialect.separator)}|\\n`;
  const quote = literally(dialect.quote);
  return new RegExp(`(?<=^|${edge}) *(${quote}${quotedBody(dialect)}${quote}) *(?=$|${edge})`, 'g');
}

/** Whether a space starts every cell of this row that follows a separator, unless it is empty or starts with a quote. */
function isSpaced(row: string, dialect: Marks): boolean {
  if (!row.includes(`${dialect.separator} `)) return false;
  const bare = (quoted: string): string => (quoted.startsWith(' ') ? ' x' : '');
  const cells = (dialect.quote ? row.replace(paddedCells(dialect), bare) : row).split(dialect.separator).slice(1);
  return cells.some(Boolean) && cells.every((cell) => cell === '' || cell.startsWith(' '));
}
