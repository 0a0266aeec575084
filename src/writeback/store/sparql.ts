import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { Call } from './profiles.js';
import type { OpenReply, StoreClient, StoreRequest } from './store-client.js';

/** A solution: each bound variable's IRI or lexical form. */
export type Row = Readonly<Record<string, string | undefined>>;

const resultsJson = 'application/sparql-results+json';

function operation(call: Call, text: string, type: string, field?: string, more: object = {}): StoreRequest {
  const [contentType, body] =
    field && call.method === 'POST'
      ? ['application/x-www-form-urlencoded; charset=utf-8', String(new URLSearchParams({ [field]: text, ...more }))]
      : [`${type}; charset=utf-8`, text];
  return { ...call, headers: { 'Content-Type': contentType }, body };
}

function queryRequest(client: StoreClient, query: string, accept: string, call?: Call, more?: object): StoreRequest {
  const url = client.target.endpoints.query;
  const request = operation(call ?? { method: 'POST', url }, query, 'application/sparql-query', 'query', more);
  return { ...request, headers: { ...request.headers, Accept: accept } };
}

/** Any query, with its result as a stream. */
export const openQuery = (client: StoreClient, query: string, accept: string): Promise<OpenReply> =>
  client.retrying(() => client.open(queryRequest(client, query, accept)));

/** A SELECT with a small result, over what is stored and nothing inferred. `call` places it in a transaction. */
export async function select(client: StoreClient, query: string, call?: Call): Promise<Row[]> {
  const request = queryRequest(client, query, resultsJson, call, client.profile.queryParameters);
  return readRows(client, (await client.retrying(() => client.send(request))).text);
}

export function readRows(client: StoreClient, text: string): Row[] {
  try {
    const bindings: Record<string, { value: string }>[] = JSON.parse(text).results.bindings;
    return bindings.map((row) => Object.fromEntries(Object.entries(row).map(([name, term]) => [name, term.value])));
  } catch {
    throw new QuadrilleError('not-a-store', `${client.target.endpoints.query} did not answer with SPARQL results.`, {
      hint: 'Check the URL. Give the address of the dataset or repository, not of its web page.',
    });
  }
}

/** Tries once. `call` places it in a transaction. */
export async function updateOnce(client: StoreClient, operations: readonly string[], call?: Call): Promise<void> {
  if (operations.length === 0) return;
  const { target, profile } = client;
  const to = call ?? { method: 'POST', url: target.endpoints.update };
  await client.send(operation(to, operations.join(' ;\n'), 'application/sparql-update', profile.updateField));
}

/** For operations that do no harm when they are repeated. */
export const update = (client: StoreClient, operations: readonly string[], call?: Call): Promise<void> =>
  client.retrying(() => updateOnce(client, operations, call));

/** The Graph Store Protocol's address of a graph, given as a `g` term. */
export function graphUrl(client: StoreClient, graph: string): string {
  const parameter = graph === '' ? 'default' : `graph=${encodeURIComponent(graph.slice(1, -1))}`;
  return withParameter(client.target.endpoints.graphStore, parameter);
}

export const withParameter = (url: string, parameter: string): string =>
  `${url}${url.includes('?') ? '&' : '?'}${parameter}`;

/** One request for each operation, on a store where one request would not be atomic either. */
export async function updateEach(client: StoreClient, operations: readonly string[]): Promise<void> {
  for (const operation of operations) await update(client, [operation]);
}

/** A bulk load writes files of its own, which pays from about this many triples. */
const leastBulk = 100_000;

export function withBulkLoad(
  { profile: { bulkLoad }, server = '' }: StoreClient,
  url: string,
  triples: number,
): string {
  return triples >= leastBulk && bulkLoad?.server.test(server) ? withParameter(url, bulkLoad.parameter) : url;
}
