import { RDF } from '../../rdf/vocabulary.js';
import { call, expressionKey, named, rdfType } from '../build-expression.js';
import type { Expression } from '../mapping.js';
import type { ParseContext } from './parse-context.js';

/** Asserts the triple, and gives the node that reifies it in the rows that have all three of its terms. */
export function reify(
  subject: Expression,
  predicate: Expression,
  object: Expression,
  context: ParseContext,
): Expression {
  const terms = [subject, predicate, object];
  const key = expressionKey([...terms, ...(context.graph ? [context.graph] : [])]);
  return context.node(key, () => {
    const node = terms
      .filter(({ kind }) => kind !== 'constant' && kind !== 'fresh')
      .reduce<Expression>(
        (value, term) => call('IF', [call('BOUND', [term]), value, call('COALESCE', [])]),
        context.fresh('blank'),
      );
    context.add(subject, predicate, object);
    context.add(node, rdfType, named(`${RDF}Statement`));
    context.add(node, named(`${RDF}subject`), subject);
    context.add(node, named(`${RDF}predicate`), predicate);
    context.add(node, named(`${RDF}object`), object);
    return node;
  });
}
