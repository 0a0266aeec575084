import { named } from '../build-expression.js';
import { absoluteIri } from '../check-constants.js';
import type { TermReader } from './parse-context.js';
import { reference } from './term-rules.js';
import * as t from './tokens.js';

const quotedVariable = new RegExp(`^(?=\\?)${t.variablePattern}$`);

export const sms2Terms: TermReader = {
  iri: (text, place, { base }) => named(absoluteIri(text, base, place)),
  blank: (label, _place, context) => context.node(label),
  literal: (text, annotated, place, context) =>
    annotated && quotedVariable.test(text) ? reference(text.slice(1), place, context) : undefined,
};
