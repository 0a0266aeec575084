import { literalEscapes } from '../../rdf/term.js';
import { XSD } from '../../rdf/vocabulary.js';
import type { Sql } from '../../sql/dialect.js';
import { duckdb, escapeGlob } from '../../sql/duckdb-dialect.js';
import { anyLine, canonicalLine, canonicalTerm, codePointEscape, emptyLine, termOrComment } from './line-grammar.js';

const { text, matches } = duckdb;

export const maxLineBytes = 8 * 2 ** 20;

/** The CSV reader must have a separator. This one is no character, and a copy holds it escaped. */
export const separator = '\u{10FFFF}';

/** What `canonical` gives for a line that is not valid. */
export const badLine = '!';

/** A FROM item with `line` and `file_index`. It is strict, since the lax reader drops what follows a lone CR. */
export function scanLines(paths: readonly string[], compression: string): Sql {
  return `read_csv([${paths.map((path) => text(escapeGlob(path))).join(', ')}], columns = {line: 'VARCHAR'},
    header = false, auto_detect = false, hive_partitioning = false, quote = '', escape = '', delim = ${text(separator)},
    compression = '${compression}', max_line_size = ${maxLineBytes + 64}, buffer_size = ${2 * maxLineBytes + 128})`;
}

const hexAt = (start: number, length: number): Sql => `CAST('0x' || substr(piece, ${start}, ${length}) AS INTEGER)`;

const decodedEscape = `CASE piece[2]
  WHEN 'u' THEN chr(CASE WHEN length(piece) = 6 THEN ${hexAt(3, 4)} ELSE 65536 + ${hexAt(3, 4)} % 1024 * 1024 + ${hexAt(9, 4)} % 1024 END)
  WHEN 'U' THEN chr(${hexAt(3, 8)})
  ELSE translate(piece[2], 'tbnrf', ${text('\t\b\n\r\f')}) END`;

const canonicalEscape = literalEscapes.reduce(
  (sql, [from, to]) => `replace(${sql}, ${text(from)}, ${text(to)})`,
  decodedEscape,
);

const unescaped = `CASE WHEN contains(term, '\\') THEN array_to_string(list_transform(
  regexp_extract_all(term, ${text(String.raw`[^\\]+|${codePointEscape}|\\.`)}),
  lambda piece: CASE WHEN starts_with(piece, '\\') THEN ${canonicalEscape} ELSE piece END), '') ELSE term END`;

const stringType = `^^<${XSD}string>`;
const annotation = `string_split(term, '"')[-1]`;
const tidyAnnotation = `replace(replace(${annotation}, ' ', ''), chr(9), '')`;

/** An escaped space in a datatype must not pass for padding, so this comes before the escapes are read. */
const tidied = `CASE WHEN ends_with(term, '"') OR NOT starts_with(term, '"') THEN term
  ELSE left(term, -length(${annotation})) || CASE WHEN ends_with(term, '>') THEN ${tidyAnnotation} ELSE lower(${tidyAnnotation}) END END`;

/** Each term is checked alone, so that no escape in an IRI can end it and start another. */
const checked = `CASE WHEN NOT ${matches('term', canonicalTerm)} THEN NULL
  WHEN ends_with(term, ${text(stringType)}) THEN left(term, -${stringType.length}) ELSE term END`;

const respelled = `list_reduce(${[tidied, unescaped, checked].reduce(
  (terms, step) => `list_transform(${terms}, lambda term: ${step})`,
  `list_filter(regexp_extract_all(line, ${text(termOrComment)}), lambda term: NOT starts_with(term, '#'))`,
)}, lambda before, term: before || ' ' || term) || ' .'`;

/** The canonical spelling of `line`, NULL where it holds no statement, and `otherwise` where it is not valid. */
export const canonical = (holdsGraphs: boolean, otherwise: Sql): Sql => `CASE
  WHEN ${matches('line', canonicalLine(holdsGraphs))} THEN CASE WHEN NOT contains(line, '#string> ') THEN line
    WHEN contains(line, ${text('\\"^')}) OR contains(line, ${text(' "^')}) THEN ${respelled}
    ELSE replace(line, ${text(`"${stringType} `)}, '" ') END
  WHEN line IS NULL OR ${matches('line', emptyLine)} THEN NULL
  WHEN ${matches('line', anyLine(holdsGraphs))} THEN coalesce(${respelled}, ${otherwise})
  ELSE ${otherwise} END`;

/** Adds `s`, `p`, `o` and `g` to a SELECT of canonical `line`s. */
export function splitLines(lines: Sql, holdsGraphs: boolean): Sql {
  // Only a literal holds spaces, and its last word holds a quote.
  const graph = holdsGraphs
    ? `CASE WHEN len(word) > 4 AND NOT contains(word[-2], '"') THEN word[-2] ELSE '' END`
    : "''";
  const object = `CASE WHEN ends_with(word[3], '>') AND NOT starts_with(word[3], '"') THEN word[3]
    ELSE line[length(s) + length(p) + 3 : CASE WHEN g = '' THEN -3 ELSE -4 - length(g) END] END`;
  return `SELECT *, ${object} AS o FROM (SELECT *, word[1] AS s, word[2] AS p, ${graph} AS g
    FROM (SELECT *, string_split(line, ' ') AS word FROM (${lines})))`;
}
