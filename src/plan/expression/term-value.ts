import { literalEscapes } from '../../rdf/term.js';
import { XSD } from '../../rdf/vocabulary.js';
import { expr, type Scalar } from '../../relation/scalar.js';
import type { ExpressionContext } from './context.js';
import { type Primitives, primitives, when } from './primitives.js';
import { varying } from './text.js';
import type { Value } from './value.js';

/** Escaped backslashes are set aside first, so that the second of a pair never starts another escape. */
function unescaped(text: Scalar, ops: Primitives): Scalar {
  const pieces = ops.map(ops.split(text, '\\\\'), (piece) =>
    literalEscapes
      .slice(1)
      .reduce((inner, [to, from]) => expr`replace(${inner}, ${ops.text(from)}, ${ops.text(to)})`, piece),
  );
  return when(expr`contains(${text}, ${ops.text('\\')})`, ops.joinList(pieces, ops.text('\\')), text);
}

/** The value of a term in canonical N-Triples. It is unbound where the text is NULL or empty. */
export function termValue(termSql: Scalar, { scope }: Pick<ExpressionContext, 'scope'>): Value {
  const ops = primitives(scope.dialect);
  const term = scope.define(termSql);
  const text = (condition: Scalar, sql: Scalar) => varying(scope.define(when(condition, sql)));
  const starts = (sql: Scalar, start: string): Scalar => ops.startsWith(sql, ops.text(start));
  const between = (sql: Scalar, before: number, after: Scalar): Scalar =>
    expr`substr(${sql}, ${before + 1}, length(${sql}) - ${before} - (${after}))`;
  const ending = scope.define(when(starts(term, '"'), expr`split_part(${term}, '"', -1)`));
  const lexical = scope.define(unescaped(scope.define(between(term, 1, expr`length(${ending}) + 1`)), ops));
  const isTagged = starts(ending, '@');
  const datatype = text(expr`NOT ${isTagged}`, when(expr`${ending} = ''`, `'${XSD}string'`, between(ending, 3, '1')));
  return {
    variants: [
      { type: { kind: 'iri' }, text: text(starts(term, '<'), between(term, 1, '1')), needsNoEscape: true },
      { type: { kind: 'blank' }, text: text(starts(term, '_:'), expr`substr(${term}, 3)`), needsNoEscape: true },
      { type: { kind: 'tagged', language: text(isTagged, expr`substr(${ending}, 2)`) }, text: text(isTagged, lexical) },
      { type: { kind: 'typed', datatype }, text: text(expr`NOT ${isTagged}`, lexical) },
    ],
    faults: [],
  };
}
