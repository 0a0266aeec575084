import { join } from 'node:path';
import { openLocalEngine } from '../../compute/open-engine.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import { homeFolder } from '../../files/home.js';
import type { QueryOptions } from '../../options/targets.js';
import { graphReferences } from '../../rdf/graph-references.js';
import { scanSparql } from '../../rdf/scan-sparql.js';
import type { Prefixes } from '../../rdf/vocabulary.js';
import { defaultPrefixes } from '../../rdf/vocabulary.js';
import { refuseUnusedConnection } from '../../writeback/refuse-unused-connection.js';
import { resolveTarget } from '../../writeback/resolve-target.js';
import type { OpenReply, StoreClient } from '../../writeback/store/store-client.js';
import type { EmbeddedTarget, SparqlStore } from '../../writeback/target.js';

export type Queryable = EmbeddedTarget | SparqlStore;

/** A term as the SPARQL 1.1 Query Results JSON Format gives it. */
export interface ResultTerm {
  readonly type: 'uri' | 'bnode' | 'literal' | 'typed-literal';
  readonly value: string;
  readonly datatype?: string;
  readonly 'xml:lang'?: string;
}

export type QueryResult =
  | {
      readonly kind: 'solutions';
      readonly variables: readonly string[];
      readonly rows: readonly Readonly<Record<string, ResultTerm | undefined>>[];
    }
  | { readonly kind: 'boolean'; readonly value: boolean }
  /** N-Triples, or Turtle from a store that has none. */
  | { readonly kind: 'triples'; readonly text: string };

const accept = 'application/sparql-results+json, application/n-triples;q=0.9, text/turtle;q=0.8';
const triplesType = /n-triples|turtle|text\/plain/;
const longestResult = 400e6;

export async function resolveQueryable(db: string, options: QueryOptions): Promise<Queryable> {
  const target = await resolveTarget(db, options);
  if (target.kind === 'embedded' || target.kind === 'store') return target;
  if (target.kind === 'sharded') {
    throw new QuadrilleError('sharded-target', `"${db}" is sharded, so no one store can be read for it.`, {
      kind: 'usage',
      hint: `Name one of its shards (${target.stores.map(({ name }) => name).join(', ')}), or query them all with a federation engine such as Comunica.`,
    });
  }
  throw new QuadrilleError('not-a-store', `${db} is not a store.`, {
    kind: 'usage',
    hint: `Name a registered target, such as local, or a store's URL. To load a file, run: quadrille virtual import local ${db}`,
  });
}

export async function queryTarget(db: string, sparql: string, options: QueryOptions = {}): Promise<QueryResult> {
  await refuseUnusedConnection([db], options);
  const target = await resolveQueryable(db, options);
  // Stardog has virtual graphs of its own.
  if (target.kind !== 'store' || target.profile !== 'stardog') await refuseVirtualGraphs(sparql, options);
  const { mediaType, body } = await (target.kind === 'store'
    ? askStore(target, sparql, options)
    : askEmbedded(target, sparql, options));
  if (triplesType.test(mediaType)) return { kind: 'triples', text: body };
  try {
    const { head, results, boolean } = JSON.parse(body);
    return typeof boolean === 'boolean'
      ? { kind: 'boolean', value: boolean }
      : { kind: 'solutions', variables: [...head.vars], rows: [...results.bindings] };
  } catch (cause) {
    throw new QuadrilleError('not-a-store', 'The store did not answer with whole SPARQL results.', {
      hint: "Check the URL, and the store's log: it may have stopped the query.",
      cause,
    });
  }
}

/** No store holds a graph of such a name, so the query would silently find nothing. */
async function refuseVirtualGraphs(sparql: string, options: QueryOptions): Promise<void> {
  const iri = graphReferences(sparql, options.prefixes).find(({ iri }) => iri.startsWith('virtual://'))?.iri;
  if (iri === undefined) return;
  const { cacheIri, caches } = await import('../../catalog/caches.js');
  const cache = (await caches.list(options)).find(({ graph }) => `virtual://${graph}` === iri);
  throw new QuadrilleError('no-cache', `${iri} is answered from a cache, and only by quadrille serve.`, {
    kind: 'usage',
    hint: cache
      ? `Query <${cacheIri(cache.name)}> in the target "${cache.target}".`
      : `Make a cache, and query that: quadrille cache create cache://NAME --graph ${iri}`,
  });
}

async function askEmbedded(
  { folder }: EmbeddedTarget,
  sparql: string,
  options: QueryOptions,
): Promise<{ mediaType: string; body: string }> {
  const { workDir = join(homeFolder(options), 'spool'), memoryLimit, prefixes, signal } = options;
  const { queryEmbedded } = await import('../../writeback/embedded/query-embedded.js');
  const engine = await openLocalEngine({ workDir, memoryLimit, signal });
  return queryEmbedded(engine, folder, sparql, { accept, prefixes, signal }).finally(() => engine.close());
}

async function askStore(
  target: SparqlStore,
  sparql: string,
  { prefixes, signal }: QueryOptions,
): Promise<{ mediaType: string; body: string }> {
  const { StoreClient } = await import('../../writeback/store/store-client.js');
  const { headers, body } = await openWholeQuery(new StoreClient(target, { signal }), sparql, accept, prefixes);
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > longestResult) {
      throw new QuadrilleError('too-large', `The result is over ${longestResult / 1e6} MB.`, {
        hint: 'Add a LIMIT, or use export or pipe @download.',
      });
    }
  }
  const result = { mediaType: headers['content-type'] ?? '', body: Buffer.concat(chunks).toString() };
  if (triplesType.test(result.mediaType)) await refuseBrokenTriples(result.body, /turtle/.test(result.mediaType));
  return result;
}

/** A store that fails under a 200 stops, or appends its error. In N-Triples the last line shows that. */
async function refuseBrokenTriples(text: string, isTurtle: boolean): Promise<void> {
  const [{ Parser }, { brokenOffError }] = await Promise.all([
    import('n3'),
    import('../../writeback/store/whole-result.js'),
  ]);
  const checked = isTurtle ? text : text.slice(text.trimEnd().lastIndexOf('\n') + 1);
  await new Promise<void>((done, fail) => {
    new Parser().parse(`${checked}\n`, (error, quad) => {
      if (error) fail(brokenOffError(`it ends in: ${text.slice(-200)}`, error));
      else if (!quad) done();
    });
  });
}

/** Declares the known prefixes that the query uses. */
export async function openWholeQuery(
  client: StoreClient,
  sparql: string,
  accepted: string,
  prefixes?: Prefixes,
): Promise<OpenReply> {
  const [{ openQuery }, { storeNamespaces }] = await Promise.all([
    import('../../writeback/store/sparql.js'),
    import('../../writeback/store/namespaces.js'),
  ]);
  const known = { ...defaultPrefixes, ...(await storeNamespaces(client)), ...prefixes };
  const words = [...scanSparql(sparql)].flatMap(({ kind, text }) => (kind === 'word' ? text : []));
  const declared = new Set(words.filter((_, at) => words[at - 1]?.toUpperCase() === 'PREFIX'));
  const used = new Set(words.map((word) => word.slice(0, word.indexOf(':') + 1)));
  const missing = Object.entries(known).filter(([name]) => used.has(`${name}:`) && !declared.has(`${name}:`));
  return openQuery(client, `${missing.map(([name, iri]) => `PREFIX ${name}: <${iri}> `).join('')}${sparql}`, accepted);
}
