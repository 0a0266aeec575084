import { nearestName } from '../../errors/nearest-name.js';
import { isIri } from '../../plan/expression/iri/iri-syntax.js';
import { unescapeCodePoints } from '../../rdf/scan-sparql.js';
import { literal, taggedLiteral, termText } from '../../rdf/term.js';
import { defaultPrefixes, type Prefixes, XSD } from '../../rdf/vocabulary.js';
import { defaultGraph } from '../../relation/quads/quads.js';
import type { TermPattern } from '../pipeline.js';
import { rdf, VOID } from '../vocabulary.js';
import { shown, syntaxError } from './words.js';

/** What a pipeline knows without being told. */
export const commonPrefixes: Prefixes = {
  ...defaultPrefixes,
  dc: 'http://purl.org/dc/elements/1.1/',
  dcat: 'http://www.w3.org/ns/dcat#',
  dct: 'http://purl.org/dc/terms/',
  dcterms: 'http://purl.org/dc/terms/',
  foaf: 'http://xmlns.com/foaf/0.1/',
  prov: 'http://www.w3.org/ns/prov#',
  schema: 'http://schema.org/',
  sh: 'http://www.w3.org/ns/shacl#',
  skos: 'http://www.w3.org/2004/02/skos/core#',
  void: VOID,
};

const bareLiterals: readonly (readonly [RegExp, string])[] = [
  [/^(true|false)$/, 'boolean'],
  [/^[+-]?\d+$/, 'integer'],
  [/^[+-]?\d*\.\d+$/, 'decimal'],
  [/^[+-]?(\d+(\.\d*)?|\.\d+)e[+-]?\d+$/i, 'double'],
];

const language = /^@[a-z]+(-[a-z\d]+)*$/i;
const escapes: Readonly<Record<string, string>> = {
  t: '\t',
  b: '\b',
  n: '\n',
  r: '\r',
  f: '\f',
  '"': '"',
  "'": "'",
  '\\': '\\',
};
const termHint = 'Write a term as in Turtle: <http://example.com/a>, foaf:name, "text"@en or 42.';

/** An IRI, or the start of one: `<iri>`, `prefix:name`, or a bare URL or URN. */
export function iriOf(word: string, prefixes: Prefixes): string {
  const [, prefix, name] = /^([\p{L}\d_.-]*):(.*)$/su.exec(word) ?? [];
  let iri = /^<(.*)>$/s.exec(word)?.[1] ?? word;
  if (prefix !== undefined && !/^(\w+:\/\/|urn:)/.test(word)) {
    if (!Object.hasOwn(prefixes, prefix)) {
      const nearest = nearestName(prefix, Object.keys(prefixes));
      syntaxError(
        `The prefix of ${shown(word)} is not known.`,
        `Did you mean ${nearest}:? Else declare it in a file for --prefixes, or write <the whole IRI>.`,
      );
    }
    iri = `${prefixes[prefix]}${name}`;
  }
  return isIri(iri) ? iri : syntaxError(`${shown(word)} is not a whole, valid IRI.`, termHint);
}

/** A term's canonical text. `default` is the default graph, which RDFpro calls `sesame:nil`. */
export function termOf(word: string, prefixes: Prefixes): string {
  if (word === 'default' || word === 'sesame:nil') return defaultGraph;
  if (word === 'a') return rdf('type');
  if (word.startsWith('_:'))
    syntaxError(`${shown(word)} names one blank node, and labels are not kept.`, 'Write _:* for any blank node.');
  const bare = bareLiterals.find(([pattern]) => pattern.test(word));
  if (bare) return termText(literal(word, `${XSD}${bare[1]}`));
  if (!/^["']/.test(word)) return `<${iriOf(word, prefixes)}>`;
  const [, , body = '', after] = /^(["'])((?:(?!\1)[^\\]|\\.)*)\1(.*)$/s.exec(word) ?? [];
  const value = body.replace(/\\(?:u\w{4}|U\w{8}|(.))/gs, (found, letter) => {
    const character = letter === undefined ? unescapeCodePoints(found) : escapes[letter];
    return character && character !== found ? character : syntaxError(`${shown(word)} has a bad escape.`, termHint);
  });
  if (after === '') return termText(literal(value));
  if (after?.startsWith('^^')) return termText(literal(value, iriOf(after.slice(2), prefixes)));
  return after && language.test(after)
    ? termText(taggedLiteral(value, after.slice(1)))
    : syntaxError(`${shown(word)} is not a literal.`, termHint);
}

const wildcards: ReadonlyMap<string, TermPattern> = new Map([
  ['<*>', { kind: 'startsWith', text: '<' }],
  ['_:*', { kind: 'startsWith', text: '_:' }],
  ['*', { kind: 'literal', suffix: '' }],
  ['*@*', { kind: 'literal', suffix: '@[a-z0-9-]+' }],
  ['*^^*', { kind: 'literal', suffix: '\\^\\^<[^"]*>' }],
]);

const quoteRegex = (text: string): string => text.replace(/[\\^$.|?*+()[\]{}]/g, '\\$&');

export function patternOf(word: string, prefixes: Prefixes): TermPattern {
  const wildcard = wildcards.get(word);
  if (wildcard) return wildcard;
  if (word.startsWith('*') && language.test(word.slice(1)))
    return { kind: 'literal', suffix: word.slice(1).toLowerCase() };
  if (word.startsWith('*^^')) {
    const [start, isOpen] = iriStart(word.slice(3), prefixes);
    const typed = `\\^\\^<${quoteRegex(start)}${isOpen ? '[^"]*' : ''}>`;
    return { kind: 'literal', suffix: start === `${XSD}string` && !isOpen ? '' : typed };
  }
  if (/^["']/.test(word) || !/\*>?$/.test(word)) return { kind: 'equals', text: termOf(word, prefixes) };
  return { kind: 'startsWith', text: `<${iriStart(word, prefixes)[0]}` };
}

function iriStart(word: string, prefixes: Prefixes): [start: string, isOpen: boolean] {
  const closed = word.replace(/\*(>?)$/, '$1');
  return [iriOf(closed, prefixes), closed !== word];
}
