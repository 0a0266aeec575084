import type { StoreKind } from '../../options/connection.js';
import type { ValueLimit } from '../altered-values.js';
import type { Endpoints } from '../sparql-store.js';
import { tdb2Limits, virtuosoLimits } from './value-limits.js';
import { type LiteralTransport, virtuosoLiterals } from './virtuoso-literals.js';

/** A store's transaction API. `transaction` is what `opened` gives. A graph is an IRI in angle brackets. */
export interface TransactionApi {
  begin(dataset: string): Call;
  opened(reply: { readonly text: string; readonly location?: string }): string;
  /** Without it, a graph is cleared by an update. */
  clear?(dataset: string, transaction: string, graph: string): Call;
  /** Takes N-Quads, or the N-Triples of one named graph. */
  add(dataset: string, transaction: string, graph?: string): Call;
  update(dataset: string, transaction: string): Call;
  commit(dataset: string, transaction: string): Call;
  rollback(dataset: string, transaction: string): Call;
  /** Tells the refusals which say that the store has ended the transaction, as a restart does. */
  readonly lost: RegExp;
}

export interface Call {
  readonly method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  readonly url: string;
}

/** What a kind of store can do. The writer knows stores by these alone. */
export interface Profile {
  /** Without it, nothing is known of the store beyond the standards: not even that an update is atomic. */
  readonly known: boolean;
  /** The dataset's URL, from any of its endpoints that a user may have pasted. */
  dataset(url: string): string;
  endpoints(dataset: string, withLogin: boolean): Endpoints;
  /**
   * How a staged graph gets into its place. `rewrite` deletes all and inserts all, and `difference` changes only what
   * differs, each in one guarded request. `operation` rewrites in a single operation, for a store that may not undo one
   * when the next fails. `copy` is for a store where no update is atomic, so it may as well be quick.
   */
  readonly swap: 'rewrite' | 'difference' | 'operation' | 'copy';
  /** Writes queue, so one that has been answered shows that every earlier one has ended. */
  readonly serialWrites: boolean;
  /** A Graph Store POST with no graph takes N-Quads, so one request can span graphs. */
  readonly takesQuads: boolean;
  /** A chunked, gzipped POST of any size is one transaction, which a broken connection rolls back. */
  readonly atomicPost: boolean;
  /** So is an update of up to `bytes`. `emptying` is the faster of the two ways to clear a graph in it. */
  readonly streamedUpdate?: { readonly bytes: number; readonly emptying: 'drop' | 'delete' };
  /** See `deletingHiddenDecimals`. */
  readonly hidesDecimals?: boolean;
  readonly valueLimits?: readonly ValueLimit[];
  readonly literals?: LiteralTransport;
  readonly transactions?: TransactionApi;
  /** A parameter for a faster load, where the `Server` header shows a release in which that load is atomic. */
  readonly bulkLoad?: { readonly parameter: string; readonly server: RegExp };
  /** Where the store takes a compressed upload: anywhere, or only within a transaction. */
  readonly gzip?: 'always' | 'transaction';
  readonly batchBytes: number;
  /** How many batches travel at once. */
  readonly writers: number;
  /**
   * `plain`: it is what a pattern outside GRAPH matches, unless the store is set to show the union of its graphs there.
   * Otherwise the IRI that names it alone, or `none`.
   */
  readonly defaultGraph: 'plain' | 'none' | `<${string}>`;
  /** The form field of an update. Without one, the update is the request's body. */
  readonly updateField?: string;
  /** The longest form that the store takes. */
  readonly formBytes?: number;
  /** Starts an update that is too large for one of the store's transactions. */
  readonly autocommit?: string;
  /** Sent with our own queries, so that they count what is stored and nothing inferred. */
  readonly queryParameters?: Readonly<Record<string, string>>;
  /** The address of a graph's stored triples, where the Graph Store Protocol would add the inferred ones. */
  statements?(dataset: string, graph: string): string;
  /** The address of a graph's count of stored triples, which is quicker than a query. */
  size?(dataset: string, graph: string): string;
  /** Tells more refusals that are worth a retry. Like the others, it is tried on `STATUS CODE TEXT`. */
  readonly transientText?: RegExp;
  /** Tells the refusals of a request that took too long, and names the store's setting for that. */
  readonly timeLimit?: { readonly text: RegExp; readonly setting: string };
  /** The form field by which a swap asks for a time limit of its own, in milliseconds. */
  readonly timeLimitField?: string;
  /** Where the store lists its prefixes, under the dataset. */
  readonly namespaces?: { readonly path: string; readonly type: string };
}

const post = (url: string): Call => ({ method: 'POST', url });

const standard: Profile = {
  known: true,
  dataset: (url) => url,
  endpoints: (url) => ({ query: url, update: url, graphStore: url }),
  swap: 'rewrite',
  serialWrites: false,
  takesQuads: false,
  atomicPost: false,
  batchBytes: 8e6,
  writers: 1,
  defaultGraph: 'plain',
  updateField: 'update',
};

const transactional: Profile = {
  ...standard,
  takesQuads: true,
  batchBytes: 32e6,
  updateField: undefined,
};

const rdf4jAction =
  (action: string) =>
  (dataset: string, transaction: string): Call => ({
    method: 'PUT',
    url: `${dataset}/transactions/${transaction}?action=${action}`,
  });

const rdf4jContext = (graph: string): string => `context=${encodeURIComponent(graph || 'null')}`;

const stardogGraph = (graph: string): string => `?graph-uri=${encodeURIComponent(graph.slice(1, -1))}`;

const rdf4j: Profile = {
  ...transactional,
  dataset: (url) => url.replace(/(\/repositories\/[^/]+)\/(statements|rdf-graphs\/service)$/, '$1'),
  endpoints: (url) => ({ query: url, update: `${url}/statements`, graphStore: `${url}/rdf-graphs/service` }),
  takesQuads: false,
  serialWrites: true,
  transactions: {
    begin: (dataset) => post(`${dataset}/transactions`),
    // Only the id is taken, since a server behind a proxy names a host that the client may not reach.
    opened: ({ location = '' }) => location.slice(location.lastIndexOf('/') + 1),
    add: (dataset, transaction, graph) => {
      const { method, url } = rdf4jAction('ADD')(dataset, transaction);
      return { method, url: graph ? url.replace('?', `?${rdf4jContext(graph)}&`) : url };
    },
    update: rdf4jAction('UPDATE&infer=false'),
    commit: rdf4jAction('COMMIT'),
    rollback: (dataset, transaction) => ({ method: 'DELETE', url: `${dataset}/transactions/${transaction}` }),
    // RDF4J also ends one that has been idle for a minute.
    lost: /(unknown|unable to find registered) transaction|transaction\b.{0,80}\b(not registered|not found|does not exist|expired)|closed connection/i,
  },
  defaultGraph: '<http://www.openrdf.org/schema/sesame#nil>',
  queryParameters: { infer: 'false' },
  statements: (dataset, graph) => `${dataset}/statements?infer=false&${rdf4jContext(graph)}`,
  namespaces: { path: 'namespaces', type: 'application/sparql-results+json' },
};

export const profiles: Readonly<Record<StoreKind, Profile>> = {
  generic: {
    ...standard,
    known: false,
    swap: 'operation',
    // Neptune's.
    transientText: /^500 .*"ConcurrentModificationException"/s,
    timeLimit: {
      text: /^429 .*(Operation|Query) timed out|^500 .*\b(TimeLimitExceededException|S1TAT|S1T00)\b/s,
      setting: "the store's time limit, such as QLever's default-query-timeout or Neptune's neptune_query_timeout",
    },
  },
  rdf4j: { ...rdf4j, gzip: 'always', size: (dataset, graph) => `${dataset}/size?${rdf4jContext(graph)}` },
  graphdb: rdf4j,
  fuseki: {
    ...transactional,
    dataset: (url) => url.replace(/(\/\/[^/]+\/.+)\/(sparql|query|update|data)$/, '$1'),
    endpoints: (url) => ({ query: url, update: url, graphStore: url }),
    atomicPost: true,
    streamedUpdate: { bytes: Number.POSITIVE_INFINITY, emptying: 'drop' },
    // Fuseki takes a body that breaks off between two operations for a whole update, and commits it. A form it refuses.
    updateField: 'update',
    // Up to release 5.3. Later ones take 25 MiB.
    formBytes: 1 << 20,
    hidesDecimals: true,
    valueLimits: tdb2Limits,
    serialWrites: true,
    gzip: 'always',
    defaultGraph: '<urn:x-arq:DefaultGraph>',
  },
  oxigraph: {
    ...transactional,
    dataset: (url) => url.replace(/(\/\/[^/]+.*)\/(sparql|query|update|store)$/, '$1'),
    endpoints: (url) => ({ query: `${url}/query`, update: `${url}/update`, graphStore: `${url}/store` }),
    atomicPost: true,
    streamedUpdate: { bytes: 128 << 20, emptying: 'delete' },
    swap: 'difference',
    bulkLoad: { parameter: 'no_transaction', server: /^Oxigraph\/(?!0\.[0-4]\.)\d/ },
    gzip: 'always',
  },
  stardog: {
    ...transactional,
    dataset: (url) => url.replace(/(\/\/[^/]+\/.+)\/(query|update)$/, '$1'),
    endpoints: (url) => ({ query: `${url}/query`, update: `${url}/update`, graphStore: url }),
    takesQuads: false,
    transactions: {
      begin: (dataset) => post(`${dataset}/transaction/begin`),
      opened: ({ text }) => text.trim(),
      clear: (dataset, transaction, graph) => post(`${dataset}/${transaction}/clear${stardogGraph(graph)}`),
      add: (dataset, transaction, graph) => post(`${dataset}/${transaction}/add${graph ? stardogGraph(graph) : ''}`),
      update: (dataset, transaction) => post(`${dataset}/${transaction}/update`),
      commit: (dataset, transaction) => post(`${dataset}/transaction/commit/${transaction}`),
      rollback: (dataset, transaction) => post(`${dataset}/transaction/rollback/${transaction}`),
      lost: /\b0D0TU2\b/,
    },
    // A write conflict.
    transientText: /\bQEWCE2\b/,
    timeLimitField: 'timeout',
    gzip: 'transaction',
    defaultGraph: '<tag:stardog:api:context:default>',
    updateField: 'query',
    namespaces: { path: 'namespaces', type: 'application/json' },
  },
  virtuoso: {
    ...standard,
    dataset: (url) => url.replace(/(\/\/[^/]+.*)\/sparql(-graph-crud)?(-auth)?$/, '$1'),
    endpoints: (url, withLogin) => {
      const auth = withLogin ? '-auth' : '';
      return {
        query: `${url}/sparql${auth}`,
        update: `${url}/sparql${auth}`,
        graphStore: `${url}/sparql-graph-crud${auth}`,
      };
    },
    swap: 'copy',
    autocommit: 'DEFINE sql:log-enable 3 ',
    writers: 2,
    defaultGraph: 'none',
    transientText: /^500 .*\b40001\b/s,
    timeLimit: { text: /^500 .*\b(S1TAT|S1T00)\b/s, setting: "Virtuoso's MaxQueryExecutionTime" },
    valueLimits: virtuosoLimits,
    literals: virtuosoLiterals,
  },
};
