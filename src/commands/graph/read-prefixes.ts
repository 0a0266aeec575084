import { readFile } from 'node:fs/promises';
import { rethrow } from '../../errors/describe-error.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { Prefixes } from '../../rdf/vocabulary.js';

/** The prefixes that a Turtle file declares, with `@prefix` or `PREFIX`. */
export async function readPrefixes(file: string): Promise<Prefixes> {
  const { parseTurtle } = await import('../../mapping/parse-turtle.js');
  const prefixes = new Map<string, string>();
  parseTurtle(
    await readFile(file, 'utf8').catch(rethrow),
    {},
    {
      onPrefix: (name, { value }) => prefixes.set(name, value),
      explain: ({ message, context }) =>
        new QuadrilleError('bad-prefixes', `The prefixes cannot be read. ${message}`, {
          place: { file, line: context?.line },
          hint: 'Write each as: PREFIX ex: <http://example.com/>',
        }),
    },
  );
  return Object.fromEntries(prefixes);
}
