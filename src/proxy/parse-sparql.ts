import { Parser } from '@traqula/parser-sparql-1-1';
import type { SparqlQuery } from '@traqula/rules-sparql-1-1';
import { QuadrilleError } from '../errors/quadrille-error.js';
import { scanSparql } from '../rdf/scan-sparql.js';
import type { Prefixes } from '../rdf/vocabulary.js';

/** Parsing blocks every other request, and the lexer's time is quadratic in the length of a word. */
const limits = { text: 64 * 1024, word: 512 };

let parser: Parser | undefined;

export function parseSparql(text: string, prefixes: Prefixes): SparqlQuery {
  if (text.length > limits.text || [...scanSparql(text)].some(isLongWord)) {
    throw new QuadrilleError('too-large', 'This request is too long to be a job, or to go to another target.', {
      hint: `Keep it under ${limits.text} characters, and each name under ${limits.word}.`,
    });
  }
  parser ??= new Parser();
  try {
    // A comment also ends at a lone carriage return, which Traqula does not know.
    return parser.parse(text.replace(/\r\n?/g, '\n'), { prefixes });
  } catch (cause) {
    const reason = (cause as Error).message.slice(0, 600);
    throw new QuadrilleError('sparql-syntax', `This is not valid SPARQL 1.1: ${reason}`, { kind: 'usage', cause });
  }
}

const isLongWord = ({ kind, text }: { kind: string; text: string }): boolean =>
  kind === 'word' && text.length > limits.word;
