import { literalEscapes } from '../../rdf/term.js';
import { XSD } from '../../rdf/vocabulary.js';
import type { Sql } from '../../relation/dialect.js';
import type { ExpressionContext } from './context.js';
import { type Primitives, primitives, when } from './primitives.js';
import { varying } from './text.js';
import type { Value } from './value.js';

/** Escaped backslashes are set aside first, so that the second of a pair never starts another escape. */
function unescaped(text: Sql, ops: Primitives): Sql {
  const pieces = ops.map(ops.split(text, '\\\\'), (piece) =>
    literalEscapes
      .slice(1)
      .reduce((inner, [to, from]) => `replace(${inner}, ${ops.text(from)}, ${ops.text(to)})`, piece),
  );
  return when(`contains(${text}, ${ops.text('\\')})`, ops.joinList(pieces, ops.text('\\')), text);
}

/** The value of a term in canonical N-Triples. It is unbound where the text is NULL or empty. */
export function termValue(termSql: Sql, { scope }: Pick<ExpressionContext, 'scope'>): Value {
  const ops = primitives(scope.dialect);
  const term = scope.define(termSql);
  const text = (condition: Sql, sql: Sql) => varying(scope.define(when(condition, sql)));
  const starts = (sql: Sql, start: string): Sql => ops.startsWith(sql, ops.text(start));
  const between = (sql: Sql, before: number, after: Sql): Sql =>
    `substr(${sql}, ${before + 1}, length(${sql}) - ${before} - (${after}))`;
  const ending = scope.define(when(starts(term, '"'), `split_part(${term}, '"', -1)`));
  const lexical = scope.define(unescaped(scope.define(between(term, 1, `length(${ending}) + 1`)), ops));
  const isTagged = starts(ending, '@');
  const datatype = text(`NOT ${isTagged}`, when(`${ending} = ''`, `'${XSD}string'`, between(ending, 3, '1')));
  return {
    variants: [
      { type: { kind: 'iri' }, text: text(starts(term, '<'), between(term, 1, '1')), needsNoEscape: true },
      { type: { kind: 'blank' }, text: text(starts(term, '_:'), `substr(${term}, 3)`), needsNoEscape: true },
      { type: { kind: 'tagged', language: text(isTagged, `substr(${ending}, 2)`) }, text: text(isTagged, lexical) },
      { type: { kind: 'typed', datatype }, text: text(`NOT ${isTagged}`, lexical) },
    ],
    faults: [],
  };
}
