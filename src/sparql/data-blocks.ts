import { type SparqlToken, scanSparql } from '../rdf/scan-sparql.js';
import { XSD } from '../rdf/vocabulary.js';

// Traqula spends kilobytes on a triple, and its stack ends at some 120,000 of them. Oxigraph checks the syntax
// again, so of a long INSERT DATA or DELETE DATA we read only what `reachOf` and `exactText` look at.

/** What is between the braces of an INSERT DATA or a DELETE DATA. */
export interface DataBlock {
  readonly start: number;
  readonly end: number;
  /** In the shape of Traqula's: typed literals for an insert, and triples and graphs for a delete. */
  readonly nodes: readonly object[];
}

interface Item {
  /** Punctuation or a keyword, in upper case. */
  readonly mark?: string;
  readonly term?: { readonly langOrIri?: unknown };
}

const nowhere = {};
const number = /[+-]?(?:((?:\d+\.?\d*|\.\d+)e[+-]?\d+)|(\d*\.\d+)|\d+)/iy;
const languageTag = /@[a-z]+(?:-[a-z\d]+)*/iy;
const escapes: Readonly<Record<string, string>> = { t: '\t', b: '\b', n: '\n', r: '\r', f: '\f' };
const namedNode = (value: string): object => ({ type: 'term', subType: 'namedNode', value, loc: nowhere });
const [integer, decimal, double] = ['integer', 'decimal', 'double'].map((name) => namedNode(XSD + name));
/** Matches anything, as a variable does. */
const anyTerm = { type: 'term', subType: 'blankNode', loc: nowhere };

/** In the order of their operations. */
export function dataBlocks(text: string): DataBlock[] {
  const tokens = new Tokens(text);
  const blocks: DataBlock[] = [];
  let [verb, previous] = ['', ''];
  for (let token = tokens.take(); token; token = tokens.take()) {
    if (token.text === '{' && previous === 'DATA') {
      const items = itemsOf(tokens);
      const nodes = verb === 'INSERT' ? typedLiterals(items) : patterns(items);
      blocks.push({ start: token.start + 1, end: tokens.next?.start ?? text.length, nodes });
    }
    [verb, previous] = [previous, token.kind === 'word' ? token.text.toUpperCase() : ''];
  }
  return blocks;
}

class Tokens {
  next: SparqlToken | undefined;
  private readonly rest: Iterator<SparqlToken, undefined>;

  constructor(private readonly text: string) {
    this.rest = scanSparql(text);
    this.take();
  }

  take(): SparqlToken | undefined {
    const taken = this.next;
    do this.next = this.rest.next().value;
    while (this.next?.kind === 'comment');
    return taken;
  }

  /** For what the scanner gives in several tokens. */
  takeMatch(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.next?.start ?? this.text.length;
    const match = sticky.exec(this.text);
    while (match && this.next && this.next.start < sticky.lastIndex) this.take();
    return match;
  }

  takeIf(text: string): boolean {
    return this.next?.text === text && this.take() !== undefined;
  }
}

/** Stops before the block's closing brace. */
function* itemsOf(tokens: Tokens): Generator<Item> {
  const literal = (value: string, langOrIri: unknown, start: number, end: number): Item => ({
    term: { type: 'term', subType: 'literal', value, langOrIri, loc: { start, end } } as Item['term'],
  });
  for (let depth = 0; tokens.next && (depth > 0 || tokens.next.text !== '}'); ) {
    const token = tokens.next;
    const numeric = tokens.takeMatch(number);
    if (!numeric) tokens.take();
    if (numeric) {
      const type = numeric[1] ? double : numeric[2] ? decimal : integer;
      yield literal(numeric[0], type, token.start, token.start + numeric[0].length);
    } else if (token.kind === 'string') {
      const quotes = /^("""|''')/.test(token.text) ? 3 : 1;
      const value = token.text.slice(quotes, -quotes).replace(/\\(.)/g, (_, letter) => escapes[letter] ?? letter);
      const type = tokens.takeIf('^') && tokens.takeIf('^') ? tokens.take() : undefined;
      const last = type ?? token;
      if (tokens.takeMatch(languageTag)) yield { term: anyTerm as object };
      else yield literal(value, type && iriOf(type), token.start, last.start + last.text.length);
    } else if (token.kind === 'iri' || token.text.includes(':')) {
      yield { term: iriOf(token) };
    } else {
      depth += token.text === '{' ? 1 : token.text === '}' ? -1 : 0;
      yield { mark: token.text.toUpperCase() };
    }
  }
}

function iriOf({ kind, text }: SparqlToken): object {
  if (kind === 'iri') return namedNode(text.slice(1, -1));
  const colon = text.indexOf(':');
  return { ...namedNode(text.slice(colon + 1)), prefix: text.slice(0, colon) };
}

function typedLiterals(items: Iterable<Item>): object[] {
  const literals: object[] = [];
  for (const { term } of items) if (term?.langOrIri) literals.push(term);
  return literals;
}

/** A DELETE DATA has no blank nodes, so no triple is inside another. */
function patterns(items: Iterable<Item>): object[] {
  const outside: object[] = [];
  let [triples, terms]: [object[], object[]] = [outside, []];
  for (const { mark = '', term = anyTerm } of items) {
    if (mark === '{') {
      triples = [];
      outside.push({ type: 'graph', graph: terms[0] ?? anyTerm, triples, loc: nowhere });
    } else if (mark === '}') triples = outside;
    const kept = { '{': 0, '}': 0, '.': 0, GRAPH: 0, ';': 1, ',': 2, ')': terms.length }[mark];
    if (kept !== undefined) terms = terms.slice(0, kept);
    else if (terms.push(term) >= 3) {
      const [subject, predicate] = terms;
      triples.push({ type: 'triple', subject, predicate, object: term, loc: nowhere });
    }
  }
  return outside;
}
