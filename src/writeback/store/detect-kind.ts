import type { StoreKind, StoreTarget } from '../target.js';
import { StoreClient } from './store-client.js';
import { isTransient, refusalError } from './store-error.js';

/** Each is tried on a reply's header lines and the start of its body, then on the URL. */
const signs: readonly (readonly [StoreKind, RegExp])[] = [
  ['oxigraph', /^server: oxigraph/im],
  ['fuseki', /^fuseki-request-id:|^server: .*fuseki/im],
  ['virtuoso', /^server: virtuoso/im],
  ['graphdb', /^(server|www-authenticate): .*graphdb/im],
  ['stardog', /^sd-[\w-]+:|^(server|www-authenticate): .*stardog/im],
  ['rdf4j', /^url: .*\/repositories\/[^/]+/im],
];

/** Asks the server what it is, with no login. `as` gives the target as it would be for each kind. */
export async function detectKind(as: (kind: StoreKind) => StoreTarget, signal?: AbortSignal): Promise<StoreKind> {
  const target = as('generic');
  const client = new StoreClient({ timeoutSeconds: 60, ...target }, { signal });
  const url = new URL(target.endpoints.query);
  url.searchParams.set('query', 'ASK {}');
  const { headers } = await client.retrying(async () => {
    const reply = await client.probe({ method: 'GET', url: url.href });
    const refusal = refusalError(target, { ...reply, retryAfter: reply.headers['retry-after'] });
    if (isTransient(refusal)) throw refusal;
    return reply;
  });
  const lines = Object.entries({ ...headers, url: target.url }).map(([name, value]) => `${name}: ${value}`);
  return signs.find(([, sign]) => sign.test(lines.join('\n')))?.[0] ?? 'generic';
}
