import { QuadrilleError } from '../../errors/quadrille-error.js';
import { checkIriText, hasScheme } from '../../mapping/check-constants.js';
import { defaultGraph } from '../../relation/quads/quads.js';

/** What Stardog users write for the default graph. */
const defaultNames = ['default', 'tag:stardog:api:context:default'];

/** The `g` term for a graph's IRI, with or without angle brackets. No IRI means the default graph. */
export function graphTerm(name: string | undefined): string {
  const iri = name?.replace(/^<(.*)>$/, '$1');
  if (iri === undefined || defaultNames.includes(iri.toLowerCase())) return defaultGraph;
  if (!hasScheme(iri) || iri.startsWith('tag:stardog:api:context:')) {
    throw new QuadrilleError('bad-graph', `${JSON.stringify(iri)} cannot name a graph.`, {
      kind: 'usage',
      hint: 'Give the whole IRI of one graph, such as urn:graph:people or http://example.com/people.',
    });
  }
  checkIriText(iri, undefined);
  return `<${iri}>`;
}
