import type { ConnectionOptions } from '../../src/options/connection.js';
import type { Service } from './service.js';

export interface RunningStore {
  /** The DB argument that names it. */
  readonly url: string;
  /** Its login, where it needs one. */
  readonly connection: ConnectionOptions;
  /** Endpoints that need no login. */
  readonly query: string;
  readonly update: string;
  readonly graphStore: string;
  stop(): Promise<void>;
}

export interface StoreService<Options = never> extends Service<RunningStore> {
  start(options?: Options): Promise<RunningStore>;
}

/** Throws unless the reply is a success. Gives its text. */
export async function fetchText(url: string, init?: RequestInit): Promise<string> {
  const reply = await fetch(url, init);
  const text = await reply.text();
  if (!reply.ok) throw new Error(`${url} gave ${reply.status}: ${text.slice(0, 500)}`);
  return text;
}

export const answers = (query: string): Promise<string> => fetchText(`${query}?query=ASK%7B%7D`);

/** Each solution, as its variables' IRIs or lexical forms. */
export async function selectFrom(store: Pick<RunningStore, 'query'>, query: string): Promise<Record<string, string>[]> {
  const headers = { Accept: 'application/sparql-results+json' };
  const text = await fetchText(store.query, { method: 'POST', headers, body: new URLSearchParams({ query }) });
  const bindings: Record<string, { value: string }>[] = JSON.parse(text).results.bindings;
  return bindings.map((row) => Object.fromEntries(Object.entries(row).map(([name, term]) => [name, term.value])));
}

export const updateStore = (store: Pick<RunningStore, 'update'>, update: string): Promise<string> =>
  fetchText(store.update, { method: 'POST', body: new URLSearchParams({ update }) });

/** A graph as N-Triples: the default graph where no IRI is given, and nothing where there is no such graph. */
export async function readGraph(store: Pick<RunningStore, 'graphStore'>, iri?: string): Promise<string> {
  const url = `${store.graphStore}?${iri ? `graph=${encodeURIComponent(iri)}` : 'default'}`;
  const reply = await fetch(url, { headers: { Accept: 'application/n-triples, text/plain' } });
  const text = await reply.text();
  if (!reply.ok && reply.status !== 404) throw new Error(`${url} gave ${reply.status}: ${text.slice(0, 500)}`);
  return reply.ok ? text : '';
}
