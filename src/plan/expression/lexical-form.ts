import type { ExpressionContext } from './context.js';
import { firstText, textSql } from './text.js';
import type { Evaluated, Value, Variant } from './value.js';
import { stringVariant } from './variants.js';

/** The text of whichever variant is present, as a plain string. */
export function asString({ variants }: Pick<Value, 'variants'>, { scope }: ExpressionContext): Variant {
  const texts = variants.map(({ text }) => text);
  const needsNoEscape = variants.every(({ type, needsNoEscape }) => needsNoEscape || type.kind === 'iri');
  const { determines, uniqueToRow } = variants.length === 1 ? (variants[0] as Variant) : ({} as Partial<Variant>);
  return { ...stringVariant(firstText(texts, scope), needsNoEscape), determines, uniqueToRow };
}

export function lexicalForm(value: Value, context: ExpressionContext): Evaluated {
  return { sql: textSql(asString(value, context).text, context.scope.dialect), faults: value.faults };
}
