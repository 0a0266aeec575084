import type { StoreKind } from '../../options/connection.js';
import type { SparqlStore } from '../sparql-store.js';
import { StoreClient } from './store-client.js';
import { isTransient, refusalError } from './store-error.js';

/** Tried on the lines of a reply's headers, the title of its page and the URL. A proxy may hide the `Server` header. */
const signs: readonly (readonly [StoreKind, RegExp])[] = [
  ['oxigraph', /^(server|title): oxigraph/im],
  ['fuseki', /^fuseki-request-id:|^server: .*fuseki/im],
  ['virtuoso', /^server: virtuoso/im],
  ['graphdb', /^(server|www-authenticate): .*graphdb/im],
  ['stardog', /^sd-[\w-]+:|^(server|www-authenticate): .*stardog/im],
  ['rdf4j', /^url: .*\/repositories\/[^/]+/im],
];

/** Asks the server what it is. `as` gives the target as it would be for each kind. */
export async function detectKind(as: (kind: StoreKind) => SparqlStore, signal?: AbortSignal): Promise<StoreKind> {
  const target = as('generic');
  const client = new StoreClient({ timeoutSeconds: 60, ...target }, { signal });
  const url = new URL(target.endpoints.query);
  url.searchParams.set('query', 'ASK {}');
  const { headers, text } = await client.retrying(async () => {
    const reply = await client.probe({ method: 'GET', url: url.href }, true);
    const refusal = refusalError(target, { ...reply, retryAfter: reply.headers['retry-after'] });
    if (isTransient(refusal)) throw refusal;
    return reply;
  });
  const lines = Object.entries({ ...headers, title: /<title>([^<\n]*)/i.exec(text)?.[1], url: target.url }).map(
    ([name, value]) => `${name}: ${value}`,
  );
  return signs.find(([, sign]) => sign.test(lines.join('\n')))?.[0] ?? 'generic';
}
