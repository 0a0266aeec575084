import { QuadrilleError } from '../../errors/quadrille-error.js';

/** These are worked out on the client, in memory. */
export const inferLimits = { schemaTriples: 500_000, shapes: 200_000, conclusions: 5_000_000 };

export function tooLarge(limit: keyof typeof inferLimits): QuadrilleError {
  const what = {
    schemaTriples: 'triples in its schema',
    shapes: 'classes and properties in use',
    conclusions: 'superclasses and other conclusions, summed over the classes and properties in use',
  }[limit];
  return new QuadrilleError('too-large', `@infer takes at most ${inferLimits[limit]} ${what}.`, {
    hint: 'Give it a schema with only the axioms that you need, or leave rules out with -e.',
  });
}
