import type { Parser } from '@traqula/parser-sparql-1-1';
import type { Sparql11Nodes, SparqlQuery, TermIri } from '@traqula/rules-sparql-1-1';
import { QuadrilleError } from '../errors/quadrille-error.js';
import { scanSparql } from '../rdf/scan-sparql.js';
import { defaultPrefixes, type Prefixes } from '../rdf/vocabulary.js';
import { dataBlocks } from './data-blocks.js';
import { newParser } from './new-parser.js';

export type SparqlNode = Sparql11Nodes;

export interface OperationOptions {
  /** For the names that the text does not declare, before Stardog's defaults. */
  readonly prefixes?: Prefixes;
  readonly base?: string;
  readonly signal?: AbortSignal;
}

/** A query or an update. The tree's places are offsets into `text`. */
export interface Operation {
  readonly text: string;
  readonly tree: SparqlQuery;
  /** Declares the default prefixes, and goes before `text`. */
  readonly prologue: string;
  /** Undefined where only Oxigraph can tell: for a relative IRI, an escape, or a prefix that changes. */
  iri(term: TermIri): string | undefined;
}

/** Stands for a backslash, since Traqula would resolve `\u` first, and so shift every place. */
export const hiddenBackslash = '\uFFFC';

/** The lexer's time is quadratic in the length of a word. */
const limits = { text: 8 * 2 ** 20, word: 2048 };

/** Up to this length Traqula reads data too, since its errors show the place. */
const shortText = 65_536;
const shallow = 32;

let parser: Parser | undefined;

export function parseOperation(text: string, type: SparqlQuery['type'], options: OperationOptions): Operation {
  const given = Object.entries({ ...defaultPrefixes, ...options.prefixes });
  const tree = parse(text, Object.fromEntries(given));
  if (tree.type !== type) {
    throw new QuadrilleError('sparql-syntax', `This is not a SPARQL ${type}.`, {
      hint: type === 'query' ? 'Give a SELECT, ASK, CONSTRUCT or DESCRIBE.' : 'Send a query to the query endpoint.',
    });
  }
  const namespaces = new Map<string, string | undefined>(given);
  for (const [at, { context }] of (tree.type === 'query' ? [tree] : tree.updates).entries()) {
    for (const { key, value } of context.filter((definition) => definition.subType === 'prefix')) {
      const changes = at > 0 && namespaces.has(key) && namespaces.get(key) !== value.value;
      namespaces.set(key, changes ? undefined : value.value);
    }
  }
  return {
    text,
    tree,
    prologue: given.map(([name, namespace]) => `PREFIX ${name}: <${namespace}> `).join(''),
    iri(term) {
      const namespace = 'prefix' in term ? namespaces.get(term.prefix) : '';
      const iri = namespace === undefined ? '' : `${namespace}${term.value.replaceAll('\\', '')}`;
      return /^[a-z][a-z\d+.-]*:/i.test(iri) && !/\/\.\.?(\/|$)|\uFFFC/.test(iri) ? iri : undefined;
    },
  };
}

function parse(text: string, prefixes: Prefixes): SparqlQuery {
  const shape = text.length > limits.text ? undefined : shapeOf(text);
  if (!shape || shape.longestWord > limits.word) {
    throw new QuadrilleError('too-large', 'This operation is too long for an embedded store.', {
      hint: `Keep it under ${limits.text / 2 ** 20} MiB, and each name under ${limits.word} characters. Import large data from a file.`,
    });
  }
  parser ??= newParser();
  const masked = text
    .replace(/\\\\|\\(?=u)/gi, (found) => hiddenBackslash.repeat(found.length))
    .replace(/\r(?!\n)/g, '\n')
    .replace(/\r/g, ' ');
  try {
    return text.length > shortText ? parseAroundData(parser, masked, prefixes) : parser.parse(masked, { prefixes });
  } catch (cause) {
    parser = undefined;
    if (cause instanceof RangeError && shape.depth < shallow) {
      throw new QuadrilleError('too-large', 'This operation has too long a list for an embedded store.', {
        hint: 'Outside INSERT DATA and DELETE DATA, keep each list of patterns, values or operations under 100,000.',
        cause,
      });
    }
    const { message } = cause as Error;
    const [, line, excerpt, dashes] = /^Parse error on line (\d+)\n(.*)\n(-*)\^/.exec(message) ?? [];
    const reason =
      cause instanceof RangeError
        ? 'it is nested too deeply'
        : (/but found:.*/.exec(message)?.[0].replace('but found:', 'unexpected') ?? message.split('\n')[0]);
    throw new QuadrilleError('sparql-syntax', `This is not valid SPARQL 1.1: ${reason?.slice(0, 200)}`, {
      place: line ? { line: Number(line), column: (dashes?.length ?? 0) + 1, excerpt } : undefined,
      cause,
    });
  }
}

function shapeOf(text: string): { readonly longestWord: number; readonly depth: number } {
  const shape = { longestWord: 0, depth: 0 };
  let open = 0;
  for (const token of scanSparql(text)) {
    if (token.kind === 'word') shape.longestWord = Math.max(shape.longestWord, token.text.length);
    if (token.kind !== 'symbol') continue;
    open += '{[('.includes(token.text) ? 1 : '}])'.includes(token.text) ? -1 : 0;
    shape.depth = Math.max(shape.depth, open);
  }
  return shape;
}

/** Traqula gets blanks in the place of the data, so every place in the text stays. */
function parseAroundData(parser: Parser, text: string, prefixes: Prefixes): SparqlQuery {
  const blocks = dataBlocks(text);
  const pieces = blocks.map(
    ({ start, end }, at) =>
      text.slice(blocks[at - 1]?.end ?? 0, start) +
      text.slice(start, end).replace(/[^\n]+/g, (line) => ' '.repeat(line.length)),
  );
  const tree = parser.parse(pieces.join('') + text.slice(blocks.at(-1)?.end ?? 0), { prefixes });
  const emptied = (tree.type === 'update' ? tree.updates : []).flatMap(({ operation }) =>
    operation?.subType === 'insertdata' || operation?.subType === 'deletedata' ? [operation] : [],
  );
  for (const [at, operation] of emptied.entries()) Object.assign(operation, { data: blocks[at]?.nodes });
  return tree;
}

/** The nearest nodes under `holder`, through any lists and plain objects between them. */
export function childrenOf(holder: object): SparqlNode[] {
  return Object.entries(holder).flatMap(([key, value]) => {
    if (key === 'loc' || typeof value !== 'object' || value === null) return [];
    return typeof value.type === 'string' ? [value] : childrenOf(value);
  });
}
