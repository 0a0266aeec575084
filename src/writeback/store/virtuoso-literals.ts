import { XSD } from '../../rdf/vocabulary.js';
import { duckdb } from '../../relation/duckdb-dialect.js';
import { quad } from '../../relation/quads/quads.js';
import { expr, type Scalar, separated } from '../../relation/scalar.js';

/** How literals travel, for a store that changes some on their way in or out. */
export interface LiteralTransport {
  /** The object `o` as it is sent, in Turtle. */
  readonly sent: Scalar;
  /** The object `?o` as a CONSTRUCT asks for it, in N-Triples. */
  readonly asked: string;
  /** The object `o` as it is stored, from what `asked` gave. */
  readonly received: Scalar;
}

const { o } = quad;
const exact = 'urn:quadrille:exact:';
const lexical = expr`split_part(${o}, '"', 2)`;
const hasType = (iri: string): Scalar => expr`ends_with(${o}, ${duckdb.text(`"^^<${iri}>`)})`;
const literal = (text: Scalar, type: string): Scalar =>
  expr`concat('"', ${text}, ${duckdb.text(`"^^<${XSD}${type}>`)})`;

const shortest = (type: string): Scalar =>
  expr`WHEN ${hasType(exact + XSD + type)}
   THEN ${literal(expr`replace(replace(CAST(CAST(${lexical} AS ${type}) AS VARCHAR), 'inf', 'INF'), 'nan', 'NaN')`, type)}`;

const sign = expr`CASE WHEN starts_with(${o}, '"-') THEN '-' END`;

/** Virtuoso keeps months as an integer and seconds as a double. */
const duration = (type: string): Scalar =>
  expr`WHEN ${hasType(exact + XSD + type)}
   THEN ${literal(expr`${sign}, 'PT', rtrim(rtrim(printf('%.6f', abs(CAST(${lexical} AS DOUBLE))), '0'), '.'), 'S'`, type)}
   WHEN ${hasType(XSD + type)} AND ${duckdb.finds(o, '^"-?[0-9]+"')}
   THEN ${literal(expr`${sign}, 'P', ltrim(${lexical}, '-'), 'M'`, type)}`;

/**
 * Virtuoso 7.2.5 stores a quoted integer of over 32 bits as a decimal, and a bare one as it is. Its Turtle drops the
 * datatypes of numbers, and its other formats cut doubles to six digits. So these come as text, under a datatype of ours.
 */
export const virtuosoLiterals: LiteralTransport = {
  sent: expr`CASE WHEN ${hasType(`${XSD}integer`)} AND ${duckdb.finds(o, '^"[+-]?0*[1-9][0-9]{9,18}"')}
    AND TRY_CAST(${lexical} AS BIGINT) IS NOT NULL THEN CAST(TRY_CAST(${lexical} AS BIGINT) AS VARCHAR) ELSE ${o} END`,
  // 190 and 191 are its tags for a float and a double.
  asked: `IF(isNumeric(?o) && bif:__tag(bif:rdf_box_data(?o)) IN (190, 191),
    STRDT(bif:sprintf("%.17g", ?o), IRI(CONCAT("${exact}", STR(DATATYPE(?o))))), ?o)`,
  received: expr`CASE ${separated(['double', 'float'].map(shortest), ' ')}
    ${separated(['duration', 'dayTimeDuration', 'yearMonthDuration'].map(duration), ' ')}
    ELSE replace(${o}, '"^^<${exact}', '"^^<') END`,
};
