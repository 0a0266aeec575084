import { literalEscapes } from '../../rdf/term.js';
import { XSD } from '../../rdf/vocabulary.js';
import { allOf } from '../../relation/conditions.js';
import { duckdb } from '../../relation/duckdb-dialect.js';
import type { Sql } from '../../relation/scalar.js';
import { pathList } from '../path-list.js';
import { anyLine, canonicalLine, canonicalTerm, codePointEscape, emptyLine, termOrComment } from './line-grammar.js';

const { text, matches } = duckdb;

export const maxLineBytes = 8 * 2 ** 20;

/** The CSV reader must have a separator. This one is no character, and a copy holds it escaped. */
export const separator = '\u{10FFFF}';

/** What `canonical` gives for a line that is not valid. */
export const badLine = '!';

/** A FROM item with `line` and `file_index`. It is strict, since the lax reader drops what follows a lone CR. */
export function scanLines(paths: readonly string[], compression: string): Sql {
  return `read_csv(${pathList(paths)}, columns = {line: 'VARCHAR'},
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

/** As `oddSigns` gives them. */
export type Signs = readonly string[] | undefined;

function isCanonical(holdsGraphs: boolean, signs: Signs): Sql {
  const matched = matches('line', canonicalLine(holdsGraphs));
  if (signs === undefined) return matched;
  const isPlain = allOf(["ends_with(line, ' .')", ...signs.map((sign) => `NOT contains(line, ${text(sign)})`)]);
  return `CASE WHEN ${isPlain} THEN true ELSE ${matched} END`;
}

/** The canonical spelling of `line`, NULL where it holds no statement, and `otherwise` where it is not valid. */
export const canonical = (holdsGraphs: boolean, otherwise: Sql, signs?: Signs): Sql => `CASE
  WHEN ${isCanonical(holdsGraphs, signs)} THEN CASE WHEN NOT contains(line, '#string> ') THEN line
    WHEN contains(line, ${text('\\"^')}) OR contains(line, ${text(' "^')}) THEN ${respelled}
    ELSE replace(line, ${text(`"${stringType} `)}, '" ') END
  WHEN line IS NULL OR ${matches('line', emptyLine)} THEN NULL
  WHEN ${matches('line', anyLine(holdsGraphs))} THEN coalesce(${respelled}, ${otherwise})
  ELSE ${otherwise} END`;
