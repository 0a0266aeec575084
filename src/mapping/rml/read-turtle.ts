import { Parser, type Quad, type Term, type Token } from 'n3';
import { type Place, QuadrilleError } from '../../errors/quadrille-error.js';
import { defaultPrefixes, type Prefixes, RDF } from '../../rdf/vocabulary.js';
import type { ParseOptions } from '../parse-options.js';
import { MapNode, vocabularyName } from './map-node.js';

export interface MappingGraph {
  /** In the order of the text. */
  readonly triplesMaps: readonly MapNode[];
  readonly prefixes: Prefixes;
  /** The text's own `@base`. */
  readonly base?: string;
}

const triplesMapProperties = new Set(['logicalTable', 'logicalSource', 'subjectMap', 'subject', 'predicateObjectMap']);

type PlacedToken = Token & { readonly start?: number };

/** A backslash that starts no escape stands for itself, as other RML engines have it. */
const keepBackslashes = (text: string): string =>
  text.replace(/\\(.)/g, (all, next) => (/[\w{}]/.test(next) && !/[tbnrfuU_]/.test(next) ? `\\${all}` : all));

export function readTurtle(
  text: string,
  { file, base: baseIRI, prefixes: known }: ParseOptions,
): Promise<MappingGraph> {
  // A line that may hold a database's password is never shown.
  const lines = text.split('\n').map((line) => (/:(?:password|jdbcDSN)\b/.test(line) ? undefined : line));
  // The known prefixes take one line before the text.
  const placeOf = (line: number, start?: number): Place =>
    line < 2
      ? { file }
      : { file, line: line - 1, column: start === undefined ? undefined : start + 1, excerpt: lines[line - 2] };
  const header = Object.entries({ ...defaultPrefixes, ...known }).map(([name, iri]) => `@prefix ${name}: <${iri}>.`);

  const nodes = new Map<string, MapNode>();
  const triplesMaps = new Set<MapNode>();
  const prefixes: Record<string, string> = {};
  let base: string | undefined;
  let previous: PlacedToken | undefined;
  /** Where the latest term began. A quad is given out a token or two after its object. */
  let place: Place = { file };

  const nodeOf = (term: Term): MapNode => {
    const node = nodes.get(term.id) ?? new MapNode(term, place, nodes.size);
    nodes.set(term.id, node);
    return node;
  };
  const add = ({ subject, predicate, object }: Quad): void => {
    const name = vocabularyName(predicate.value);
    const isTyped = predicate.value === `${RDF}type` && vocabularyName(object.value)?.local === 'TriplesMap';
    if (name) nodeOf(subject).add({ ...name, term: object, node: nodeOf(object), place });
    if (isTyped || triplesMapProperties.has(name?.local ?? '')) triplesMaps.add(nodeOf(subject));
    if (predicate.value === `${RDF}type` && vocabularyName(object.value)?.local === 'NonAssertedTriplesMap') {
      nodeOf(subject).add({
        local: 'quotedTriplesMap',
        written: 'rml:NonAssertedTriplesMap',
        term: object,
        node: nodeOf(object),
        place,
      });
    }
  };
  const onToken = (token: PlacedToken): void => {
    if (token.type === 'IRI' && /^@?base$/i.test(previous?.type ?? '')) base ??= token.value;
    if (/^(?:IRI|prefixed|literal|blank|\[)$/.test(token.type)) place = placeOf(token.line, token.start);
    previous = token;
  };

  return new Promise((resolve, reject) => {
    const callbacks = {
      onToken,
      onPrefix: (name: string, { value }: Term): void => {
        if (place.line && !vocabularyName(value)) prefixes[name] = value;
      },
      onQuad: (
        error: (Error & { context?: { line: number; token?: PlacedToken } }) | null,
        quad: Quad | null,
      ): void => {
        if (quad) add(quad);
        else if (!error) resolve({ triplesMaps: [...triplesMaps], prefixes, base });
        else {
          const hint = error.message.startsWith('Undefined prefix')
            ? 'Declare it with @prefix at the top, or pass --prefixes FILE.'
            : 'Look for a missing ";", "]", "." or quote at this place or just before it.';
          const at = placeOf(Math.min(error.context?.line ?? 0, lines.length + 1), error.context?.token?.start);
          const isSecret = [at, place].some(({ line, excerpt }) => line && excerpt === undefined);
          const message = `This is not valid Turtle${isSecret ? '.' : `: ${error.message.replace(/ on line \d+\.$/, '')}`}`;
          reject(new QuadrilleError('mapping-syntax', message, { place: at, hint }));
        }
      },
    };
    // n3's types do not have its named callbacks yet.
    new Parser({ format: 'turtle', baseIRI }).parse(
      `${header.join(' ')}\n${keepBackslashes(text)}`,
      callbacks as never,
    );
  });
}
