import { type Term as Parsed, Parser } from 'n3';
import { iri, literal, type Term, taggedLiteral } from '../../rdf/term.js';
import type { Prefixes } from '../../rdf/vocabulary.js';
import { badParameter } from './bad-parameter.js';

const isIri = (text: string): boolean => /^[a-z][a-z\d+.-]*:[^\0- <>"{}|^`\\]*$/i.test(text);

/** Gives it in angle brackets. */
export function readIri(name: string, value: string): string {
  if (isIri(value)) return `<${value}>`;
  throw badParameter(name, 'its value is not an absolute IRI', 'Give the IRI without angle brackets.');
}

/** Stardog takes a negative number for none. */
export function readCount(name: string, value: string): number | undefined {
  if (!/^-?\d{1,15}$/.test(value)) throw badParameter(name, 'its value is not a whole number', 'Give digits alone.');
  return Number(value) < 0 ? undefined : Number(value);
}

/** One IRI or literal, as Turtle writes it. */
export function readTerm(name: string, value: string, prefixes: Prefixes, baseIRI?: string): Term {
  const [term, ...others] = objectsOf(value, prefixes, baseIRI);
  if (term?.termType === 'NamedNode' && others.length === 0 && isIri(term.value)) return iri(term.value);
  if (term?.termType === 'Literal' && others.length === 0 && isIri(term.datatype.value)) {
    if (!term.language) return literal(term.value, term.datatype.value);
    if (term.datatype.value.endsWith('#langString')) return taggedLiteral(term.value, term.language);
  }
  throw badParameter(
    name,
    'its value is not one IRI or literal',
    'Write it as in Turtle: <urn:a>, "text", "text"@en or 7. A prefix must come from --prefixes.',
  );
}

function objectsOf(value: string, prefixes: Prefixes, baseIRI: string | undefined): Parsed[] {
  const prologue = Object.entries(prefixes).map(([prefix, namespace]) => `PREFIX ${prefix}: <${namespace}>\n`);
  try {
    // With an object on each side, the value can neither end the statement nor stand for nothing.
    const quads = new Parser({ format: 'Turtle', baseIRI }).parse(`${prologue.join('')}<a:s> <a:p> 0, ${value}\n, 0 .`);
    return quads.slice(1, -1).map(({ object }) => object);
  } catch {
    return [];
  }
}
