import type { Sparql11Nodes, SparqlQuery, TermIri } from '@traqula/rules-sparql-1-1';
import { QuadrilleError } from '../errors/quadrille-error.js';
import { defaultPrefixes, type Prefixes } from '../rdf/vocabulary.js';
import { type ParseRules, parseSparql } from './parse-sparql.js';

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

const [longestText, longestWord] = [8 * 2 ** 20, 2048];
const shallow = 32;

const rules: ParseRules = {
  longestText,
  longestWord,
  tooLarge: () =>
    new QuadrilleError('too-large', 'This operation is too long for an embedded store.', {
      hint: `Keep it under ${longestText / 2 ** 20} MiB, and each name under ${longestWord} characters. Import large data from a file.`,
    }),
  invalid,
};

export function parseOperation(text: string, type: SparqlQuery['type'], options: OperationOptions): Operation {
  const given = Object.entries({ ...defaultPrefixes, ...options.prefixes });
  const masked = text.replace(/\\\\|\\(?=u)/gi, (found) => hiddenBackslash.repeat(found.length));
  const tree = parseSparql(masked, Object.fromEntries(given), rules);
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

function invalid(cause: Error, depth: number): QuadrilleError {
  if (cause instanceof RangeError && depth < shallow) {
    return new QuadrilleError('too-large', 'This operation has too long a list for an embedded store.', {
      hint: 'Outside INSERT DATA and DELETE DATA, keep each list of patterns, values or operations under 100,000.',
      cause,
    });
  }
  const { message } = cause;
  const [, line, excerpt, dashes] = /^Parse error on line (\d+)\n(.*)\n(-*)\^/.exec(message) ?? [];
  const reason =
    cause instanceof RangeError
      ? 'it is nested too deeply'
      : (/but found:.*/.exec(message)?.[0].replace('but found:', 'unexpected') ?? message.split('\n')[0]);
  return new QuadrilleError('sparql-syntax', `This is not valid SPARQL 1.1: ${reason?.slice(0, 200)}`, {
    place: line ? { line: Number(line), column: (dashes?.length ?? 0) + 1, excerpt } : undefined,
    cause,
  });
}

/** The nearest nodes under `holder`, through any lists and plain objects between them. */
export function childrenOf(holder: object): SparqlNode[] {
  return Object.entries(holder).flatMap(([key, value]) => {
    if (key === 'loc' || typeof value !== 'object' || value === null) return [];
    return typeof value.type === 'string' ? [value] : childrenOf(value);
  });
}
