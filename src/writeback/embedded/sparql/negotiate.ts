import { QuadrilleError } from '../../../errors/quadrille-error.js';

const offers = {
  solutions: [
    'application/sparql-results+json',
    'application/sparql-results+xml',
    'text/csv',
    'text/tab-separated-values',
    'application/json',
    'application/xml',
  ],
  triples: [
    'text/turtle',
    'application/n-triples',
    'application/n-quads',
    'application/trig',
    'application/rdf+xml',
    'application/ld+json',
  ],
} as const;

/** The media type that an Accept header likes best. The most specific range sets each one's weight (RFC 9110, 12.5.1). */
export function negotiate(accept: string, result: keyof typeof offers): string {
  const weights = new Map(
    accept
      .toLowerCase()
      .split(',')
      .map((item) => [item.split(';')[0]?.trim(), Number(/;\s*q=([\d.]+)/.exec(item)?.[1] ?? 1)]),
  );
  const weight = (type: string): number =>
    weights.get(type) ?? weights.get(type.replace(/\/.*/, '/*')) ?? weights.get('*/*') ?? 0;
  const [best] = offers[result].filter((type) => weight(type) > 0).sort((left, right) => weight(right) - weight(left));
  if (best) return best;
  throw new QuadrilleError('not-acceptable', 'This result cannot be written in any of the accepted media types.', {
    hint: `Accept one of ${offers[result].join(', ')}.`,
  });
}
