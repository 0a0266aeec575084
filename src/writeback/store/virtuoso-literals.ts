import { XSD } from '../../rdf/vocabulary.js';
import type { Sql } from '../../relation/dialect.js';
import { duckdb } from '../../relation/duckdb-dialect.js';

/** How literals travel, for a store that changes some on their way in or out. */
export interface LiteralTransport {
  /** The object `o` as it is sent, in Turtle. */
  readonly sent: Sql;
  /** The object `?o` as a CONSTRUCT asks for it, in N-Triples. */
  readonly asked: string;
  /** The object `o` as it is stored, from what `asked` gave. */
  readonly received: Sql;
}

const exact = 'urn:quadrille:exact:';
const lexical = `split_part(o, '"', 2)`;
const hasType = (iri: string): Sql => `ends_with(o, ${duckdb.text(`"^^<${iri}>`)})`;
const literal = (text: Sql, type: string): Sql => `concat('"', ${text}, ${duckdb.text(`"^^<${XSD}${type}>`)})`;

const shortest = (type: string): Sql =>
  `WHEN ${hasType(exact + XSD + type)}
   THEN ${literal(`replace(replace(CAST(CAST(${lexical} AS ${type}) AS VARCHAR), 'inf', 'INF'), 'nan', 'NaN')`, type)}`;

const sign = `CASE WHEN starts_with(o, '"-') THEN '-' END`;

/** Virtuoso keeps months as an integer and seconds as a double. */
const duration = (type: string): Sql =>
  `WHEN ${hasType(exact + XSD + type)}
   THEN ${literal(`${sign}, 'PT', rtrim(rtrim(printf('%.6f', abs(CAST(${lexical} AS DOUBLE))), '0'), '.'), 'S'`, type)}
   WHEN ${hasType(XSD + type)} AND ${duckdb.finds('o', '^"-?[0-9]+"')}
   THEN ${literal(`${sign}, 'P', ltrim(${lexical}, '-'), 'M'`, type)}`;

/**
 * Virtuoso 7.2.5 stores a quoted integer of over 32 bits as a decimal, and a bare one as it is. Its Turtle drops the
 * datatypes of numbers, and its other formats cut doubles to six digits. So these come as text, under a datatype of ours.
 */
export const virtuosoLiterals: LiteralTransport = {
  sent: `CASE WHEN ${hasType(`${XSD}integer`)} AND ${duckdb.finds('o', '^"-?[1-9][0-9]{9,18}"')}
    AND TRY_CAST(ltrim(${lexical}, '-') AS BIGINT) IS NOT NULL THEN ${lexical} ELSE o END`,
  // 190 and 191 are its tags for a float and a double.
  asked: `IF(isNumeric(?o) && bif:__tag(bif:rdf_box_data(?o)) IN (190, 191),
    STRDT(bif:sprintf("%.17g", ?o), IRI(CONCAT("${exact}", STR(DATATYPE(?o))))), ?o)`,
  received: `CASE ${['double', 'float'].map(shortest).join(' ')}
    ${['duration', 'dayTimeDuration', 'yearMonthDuration'].map(duration).join(' ')}
    ELSE replace(o, '"^^<${exact}', '"^^<') END`,
};
