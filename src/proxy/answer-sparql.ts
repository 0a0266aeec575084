import type { IncomingMessage, ServerResponse } from 'node:http';
import { graphReferences } from '../rdf/graph-references.js';
import { defaultPrefixes } from '../rdf/vocabulary.js';
import { answerEmbedded } from './answer-embedded.js';
import { answerJob } from './answer-job.js';
import { tokenNeeded } from './authorize-job.js';
import { type Caller, identifyCaller } from './identify-caller.js';
import { isVirtual } from './parse-job-update.js';
import type { ProxyContext } from './proxy-context.js';
import { type EndpointKind, type Operation, readBody, readOperation } from './read-operation.js';
import { refusal } from './refusal.js';
import { namesOurGraphs, routeToCaches } from './route-to-caches.js';
import type { Served } from './served-targets.js';

export interface Endpoint {
  readonly target: string;
  readonly kind: EndpointKind;
  /** The URL's query string, without its `?`. */
  readonly search: string;
}

const serviceDescription = `@prefix sd: <http://www.w3.org/ns/sparql-service-description#> .
<> a sd:Service ; sd:endpoint <> ; sd:supportedLanguage sd:SPARQL11Query, sd:SPARQL11Update .
`;

export async function answerSparql(
  request: IncomingMessage,
  response: ServerResponse,
  endpoint: Endpoint,
  context: ProxyContext,
): Promise<void> {
  if (request.method !== 'GET' && request.method !== 'POST') throw refusal('bad-method', 'Use GET or POST.');
  const served = await context.targets.find(endpoint.target);
  const body = request.method === 'POST' ? await readBody(request, context.maxBodyBytes) : undefined;
  const operation = readOperation(request, endpoint.kind, endpoint.search, body);
  const caller = identifyCaller(request.headers, context.token);
  if (!context.loopback) await requireGuard(served, operation?.kind ?? 'query', caller, context);
  // The store's own description would send a client past the proxy.
  if (!operation) return void response.writeHead(200, { 'content-type': 'text/turtle' }).end(serviceDescription);

  const references = graphReferences(operation.text, context.prefixes);
  if (!namesOurGraphs(operation, references)) return pass(request, response, { served, operation, caller }, context);
  if (operation.kind === 'update' && references.some(({ role, iri }) => role === 'source' && isVirtual(iri))) {
    return answerJob(request, response, { update: operation.text, served, caller }, context);
  }

  const prefixes = { ...defaultPrefixes, ...context.prefixes };
  const route = await routeToCaches({ target: served.name, operation }, references, { home: context.home, prefixes });
  const holder = await context.targets.find(route.target);
  if (!context.loopback) await requireGuard(holder, operation.kind, caller, context);
  // Credentials that were meant for one server go to no other.
  const sameServer = originOf(holder) === originOf(served);
  const onward = { served: holder, operation: route.operation, caller: sameServer ? caller : { hasToken: false } };
  return pass(request, response, onward, context);
}

const originOf = ({ upstream }: Served): string | undefined => upstream && new URL(upstream.target.url).origin;

/** On a network, whatever the store does not guard itself is behind the token. */
async function requireGuard(served: Served, kind: Operation['kind'], caller: Caller, { targets }: ProxyContext) {
  if (!caller.hasToken && (await targets.gate(served, kind)) !== 'login')
    throw tokenNeeded('Off loopback, this target');
}

function pass(
  request: IncomingMessage,
  response: ServerResponse,
  { served, operation, caller }: { readonly served: Served; readonly operation: Operation; readonly caller: Caller },
  context: ProxyContext,
): Promise<void> {
  return served.upstream
    ? served.upstream.forward(request, response, operation, caller)
    : answerEmbedded(request, response, served.embedded, operation, context);
}
