import type { Prefixes } from '../rdf/vocabulary.js';
import { checkLimit } from './limits.js';
import type { Expression } from './mapping.js';
import { buildParser } from './sms/build-parser.js';
import { expression, expressionRules } from './sms/expression-rules.js';
import { ParseContext } from './sms/parse-context.js';
import { sms2Terms } from './sms/sms2-terms.js';
import { termRules } from './sms/term-rules.js';
import { vocabulary } from './sms/tokens.js';

const parse = buildParser(expression, [...expressionRules, ...termRules], vocabulary(false));

/** One SPARQL expression, as a BIND would read it. Names other than `variables` become columns. */
export function parseExpression(
  text: string,
  { prefixes, variables }: { readonly prefixes?: Prefixes; readonly variables: readonly string[] },
): Expression {
  checkLimit('size', text.length, undefined);
  const context = new ParseContext(text, { prefixes }, sms2Terms);
  context.bound = new Set(variables);
  return parse(context);
}
