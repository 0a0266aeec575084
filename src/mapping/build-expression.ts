import type { Place } from '../errors/quadrille-error.js';
import { iri, type Term } from '../rdf/term.js';
import { RDF } from '../rdf/vocabulary.js';
import type { Expression } from './mapping.js';

export const constant = (term: Term): Expression => ({ kind: 'constant', term });

export const named = (value: string): Expression => constant(iri(value));

export const rdfType: Expression = named(`${RDF}type`);

export const call = (name: string, values: readonly Expression[], place?: Place): Expression => ({
  kind: 'call',
  name,
  arguments: values,
  place,
});

/** Equal for expressions that differ only in where they were written. */
export const expressionKey = (expression: Expression | readonly Expression[]): string =>
  JSON.stringify(expression, (key, value) => (key === 'place' ? undefined : value));
