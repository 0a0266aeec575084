import type { ErrorCode } from '../../errors/error-code.js';
import { type ErrorDetails, QuadrilleError } from '../../errors/quadrille-error.js';
import type { SparqlStore } from '../sparql-store.js';
import { maskSecrets } from './mask-secrets.js';
import { profiles } from './profiles.js';
import { retryStatuses } from './retry-policy.js';

/** A store's answer that is not a success. It never holds the request, which has the login. */
export class StoreError extends QuadrilleError {
  constructor(
    code: ErrorCode,
    message: string,
    details: ErrorDetails,
    readonly status: number,
    readonly retryAfterMs: number,
  ) {
    super(code, message, details);
  }
}

export interface Refusal {
  readonly status: number;
  readonly text: string;
  /** Stardog's, from its `SD-Error-Code` header. */
  readonly errorCode?: string;
  readonly retryAfter?: string;
  readonly location?: string;
}

type Advice = readonly [code: ErrorCode, what: string, hint: string];

const checkUrl =
  "Check --kind, that the store allows updates, and the URL. It is the dataset's own, such as http://HOST:3030/DATASET on Fuseki or http://HOST:7200/repositories/NAME on GraphDB.";
const namedEndpoints: Advice = [
  'store-not-found',
  "serves nothing of this kind at the dataset's own URL",
  "Give the endpoints of Fuseki's configuration with --query-endpoint, --update-endpoint and --graph-store-endpoint. They are usually URL/sparql, URL/update and URL/data.",
];
const lostTransaction: Advice = ['transaction-lost', 'has ended the transaction', "See the store's own log."];
const busy: Advice = ['store-busy', 'is busy or unavailable', 'Wait until it has recovered, or raise --retries.'];
const storeFull: Advice = ['store-full', 'has run out of disk space', 'Free some space on its disk.'];
const byStatus: Readonly<Record<number, Advice>> = {
  400: [
    'store-refused',
    'refused a request',
    "If the query or update is your own, correct it. Otherwise see the store's log.",
  ],
  401: ['login-refused', 'refused the login', 'Check the user and the password (-u, -P), or the token (--token).'],
  403: ['access-denied', 'denied access', 'Log in as a user who may write, and check that the store is not read-only.'],
  404: ['store-not-found', 'has no such dataset or endpoint', checkUrl],
  405: ['store-not-found', 'does not take this request', checkUrl],
  413: ['request-too-large', 'refused the size of a request', 'Set a smaller --batch-size.'],
  507: storeFull,
};

export function refusalError(target: SparqlStore, refusal: Refusal): StoreError {
  const { status, text, retryAfter } = refusal;
  const [code, what, hint] = advice(target, refusal);
  const transient = code === 'store-busy';
  const said = excerpt(target, text);
  const message = `The store at ${target.url} ${what} (HTTP ${status}${said && `: ${said}`}).`;
  const waitMs = /^\d+$/.test(retryAfter ?? '') ? Number(retryAfter) * 1000 : Date.parse(retryAfter ?? '') - Date.now();
  return new StoreError(
    code,
    message,
    { kind: transient ? 'transient' : 'user', hint },
    status,
    Math.max(0, waitMs || 0),
  );
}

function advice(target: SparqlStore, { status, errorCode = '', text, location }: Refusal): Advice {
  const { login, profile } = target;
  const { timeLimit, transientText, transactions } = profiles[profile];
  const said = `${status} ${errorCode} ${text}`;
  // QLever says so with a 429, and a repeat would take as long.
  if (timeLimit?.text.test(said))
    return ['store-timeout', 'stopped a request at its time limit', `Raise ${timeLimit.setting}.`];
  if (retryStatuses.includes(status) || transientText?.test(said)) return busy;
  if (transactions?.lost.test(said)) return lostTransaction;
  if (status >= 500 && /no space left|out of disk|disk (is )?full|quota exceeded/i.test(text)) return storeFull;
  // Virtuoso says so with a 500.
  if (status === 500 && /\b(SR186|RDF02)\b/.test(text)) return byStatus[403] as Advice;
  if (status === 400 && /No (endpoint|operation) for request/.test(text)) return namedEndpoints;
  if (status === 401 && !login) return ['login-refused', 'asks for a login', 'Give -u USER with -P, or --token.'];
  if (status < 400) {
    const hint = 'A login is never sent on to another site. If you trust that address, use it as the target.';
    return ['store-redirect', `redirects to ${excerpt(target, location?.split('?')[0] ?? 'nowhere')}`, hint];
  }
  return byStatus[status] ?? ['store-refused', 'refused a request', "See the store's own log."];
}

/** Jetty's error page says the same three times, and all of it in the title. */
const pageText = (html: string): string =>
  /<title>Error \d+ ([^<]+)/.exec(html)?.[1] ?? html.replace(/<(style|script).*?<\/\1>|<[^<>]*>/gis, ' ');

const withoutMarkup = (text: string): string => (/^\s*</.test(text) ? pageText(text) : text);

/** One short line with no markup, no control characters and none of the target's secrets. */
export const excerpt = (target: SparqlStore, text: string): string =>
  withoutMarkup(maskSecrets(target, text))
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, 300);

/** For a request that got no answer. The cause is dropped, since it holds the request's headers. */
export function networkError(target: SparqlStore, { code = '', message }: NodeJS.ErrnoException): QuadrilleError {
  const { url } = target;
  const said = excerpt(target, message);
  if (/CERT|SIGNATURE|ERR_(TLS|SSL)|EPROTO/.test(code)) {
    return new QuadrilleError('tls', `The connection to ${url} cannot be trusted: ${said}.`, {
      hint: 'Check that the store speaks https there. If it has a private certificate authority, give --ca-file.',
    });
  }
  const lost = /ECONNRESET|EPIPE|ECONNABORTED|ETIMEDOUT|ERR_BAD_RESPONSE/.test(code);
  const what = lost ? 'stopped answering' : 'cannot be reached';
  return new QuadrilleError('store-unreachable', `The store at ${url} ${what} (${said || code}).`, {
    kind: /^(ENOTFOUND|ERR_INVALID)/.test(code) ? 'user' : 'transient',
    hint: 'Check that it is running, and its URL.',
  });
}

export const isTransient = (error: unknown): boolean => error instanceof QuadrilleError && error.kind === 'transient';

export const hasCode = (error: unknown, ...codes: ErrorCode[]): boolean =>
  error instanceof QuadrilleError && codes.includes(error.code);
