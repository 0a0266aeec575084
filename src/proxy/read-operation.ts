import type { IncomingMessage } from 'node:http';
import { refusal } from './refusal.js';

export type EndpointKind = 'sparql' | 'query' | 'update';

/** One request of the SPARQL 1.1 Protocol. */
export interface Operation {
  readonly kind: 'query' | 'update';
  readonly text: string;
  /** Every parameter but the text, from the URL and from a form. */
  readonly parameters: URLSearchParams;
  /** From Stardog's `timeout`, where the proxy keeps the time. */
  readonly timeoutMs?: number;
  /** The request as it came, for as long as nothing in it has to change. */
  readonly verbatim?: { readonly search: string; readonly body?: Buffer };
}

export const formType = 'application/x-www-form-urlencoded';
const directKinds = new Map<string, Operation['kind']>([
  ['application/sparql-query', 'query'],
  ['application/sparql-update', 'update'],
]);

/** Gives undefined for a GET with no query, which asks for the service description. */
export function readOperation(
  request: IncomingMessage,
  endpoint: EndpointKind,
  search: string,
  body: Buffer | undefined,
): Operation | undefined {
  const mediaType = request.headers['content-type']?.split(';', 1)[0]?.trim().toLowerCase() ?? '';
  const direct = body && directKinds.get(mediaType);
  const encoded = (request.headers['content-encoding'] ?? 'identity') !== 'identity';
  if (body && (encoded || (!direct && mediaType !== formType))) {
    const types = [formType, ...directKinds.keys()].join(', ');
    throw refusal('bad-media-type', 'This body is not a SPARQL request.', `Send it uncompressed, as one of ${types}.`);
  }
  const parameters = new URLSearchParams(body && !direct ? `${search}&${body}` : search);
  const found = (['query', 'update'] as const).flatMap((kind) =>
    parameters.getAll(kind).map((text) => ({ kind, text })),
  );
  if (direct) found.push({ kind: direct, text: body.toString() });
  const [sent] = found;
  if (!sent && !body && endpoint !== 'update') return undefined;
  if (!sent || found.length > 1) throw refusal('bad-request', 'A request must hold exactly one query or one update.');
  parameters.delete(sent.kind);

  // Stardog's clients post an update in the field `query`.
  const kind = endpoint === 'update' && !direct ? 'update' : sent.kind;
  if (endpoint !== 'sparql' && endpoint !== kind) {
    throw refusal('bad-request', `This is the ${endpoint} endpoint.`, `Send it to /NAME/${kind} or /NAME/sparql.`);
  }
  if (kind === 'update' && !body) throw refusal('bad-method', 'An update must be sent by POST.');
  return { kind, text: sent.text, parameters, verbatim: kind === sent.kind ? { search, body } : undefined };
}
