import { readFileSync } from 'node:fs';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { Agent, type Dispatcher } from 'undici';
import { isSecretParameter } from '../errors/redact-secrets.js';
import type { SparqlStore } from '../writeback/sparql-store.js';
import { usualEndpoints } from '../writeback/store/below-dataset.js';
import { digestSigner } from '../writeback/store/digest.js';
import { profiles } from '../writeback/store/profiles.js';
import { retryPolicy } from '../writeback/store/retry-policy.js';
import { networkError } from '../writeback/store/store-error.js';
import { type Caller, tokenHeader } from './identify-caller.js';
import { formType, type Operation } from './read-operation.js';

/** How a store meets a request with no credentials. `login` is a 401 that asks for anything but Digest. */
export type Gate = 'open' | 'forbidden' | 'login' | 'digest';

type Endpoints = Readonly<Record<Operation['kind'], URL>>;

interface Answer {
  readonly response: ServerResponse;
  readonly asBoolean: boolean;
  readonly late?: AbortSignal;
}

const hopByHop = ['connection', 'keep-alive', 'te', 'trailer', 'transfer-encoding', 'upgrade'];
/** Cookies are shared by all of a host's ports, and `Origin` is the proxy's to judge. */
const ownRequestHeaders = new Set([
  ...hopByHop,
  ...['authorization', 'content-length', 'cookie', 'expect', 'host', 'origin', 'proxy-authorization', tokenHeader],
]);
const ownResponseHeaders = new Set([...hopByHop, 'access-control-allow-origin', 'set-cookie']);
const emptyOperations = { query: 'ASK {}', update: 'INSERT DATA {}' };
const longestBoolean = 65_536;

/** A store's HTML or XML holds its data, and must not run as a page of the proxy. */
export const dataOnly = { 'content-security-policy': 'sandbox' };

/** The connections to one store. It has no login, and a secret in its URL goes with `gate` alone. */
export class Upstream {
  private readonly agent: Agent;
  private readonly anonymous: Endpoints;
  private readonly loggedIn: Endpoints;

  constructor(readonly target: SparqlStore) {
    const timeout = retryPolicy(target).timeoutSeconds * 1000;
    const connect = { ca: target.caFile && readFileSync(target.caFile) };
    this.agent = new Agent({ connect, headersTimeout: timeout, bodyTimeout: timeout, allowH2: false });
    const usual = (withLogin: boolean) => usualEndpoints(profiles[target.profile], target.url, withLogin);
    const { query, update } = target.endpoints;
    this.anonymous = { query: new URL(query), update: new URL(update) };
    this.loggedIn = {
      query: new URL(query === usual(false).query ? usual(true).query : query),
      update: new URL(update === usual(false).update ? usual(true).update : update),
    };
  }

  /** Asks with an operation that changes nothing. */
  async gate(kind: Operation['kind']): Promise<Gate> {
    const { origin, pathname, search } = this.loggedIn[kind];
    const body = this.form({ kind, text: emptyOperations[kind], parameters: new URLSearchParams() });
    const reply = await this.agent
      .request({ origin, path: pathname + search, method: 'POST', headers: { 'content-type': formType }, body })
      .catch((error) => Promise.reject(networkError(this.target, error)));
    await reply.body.dump();
    if (reply.statusCode !== 401) return reply.statusCode === 403 ? 'forbidden' : 'open';
    return /\bdigest\s/i.test(String(reply.headers['www-authenticate'])) ? 'digest' : 'login';
  }

  /** Streams the store's answer at the client's pace. A Digest challenge is met with the caller's Basic password. */
  async forward(
    request: IncomingMessage,
    response: ServerResponse,
    operation: Operation,
    caller: Caller,
    late?: AbortSignal,
  ) {
    const { authorization, login } = caller;
    const url = (authorization === undefined ? this.anonymous : this.loggedIn)[operation.kind];
    const headers = without(request.headers, ownRequestHeaders);
    // Virtuoso 7.2.5 never answers a POST whose body is bare SPARQL.
    const needsForm = this.target.profile === 'virtuoso' && request.method === 'POST';
    const verbatim = needsForm ? undefined : operation.verbatim;
    const search = [...openParameters(url), verbatim?.search].filter(Boolean).join('&');
    const body = verbatim ? verbatim.body : this.form(operation);
    if (!verbatim) headers['content-type'] = formType;
    // Stardog's clients ask for this type on ASK and on updates, and no other store knows it.
    const asBoolean = headers.accept === 'text/boolean' && this.target.profile !== 'stardog';
    if (asBoolean) Object.assign(headers, { accept: 'application/sparql-results+json', 'accept-encoding': 'identity' });
    const path = search ? `${url.pathname}?${search}` : url.pathname;
    const call = { origin: url.origin, path, method: body === undefined ? 'GET' : 'POST', headers, body };
    const answer = { response, late, asBoolean: asBoolean && operation.kind === 'query' };

    const password = login?.kind === 'password' ? login : undefined;
    if (!(password && this.target.digest)) headers.authorization = authorization;
    const sign = (challenge: string): string | undefined =>
      password &&
      digestSigner(challenge, password.username, password.password)?.(call.method, new URL(url.origin + path));
    headers.authorization = await this.exchange(call, answer, sign);
    if (headers.authorization !== undefined) await this.exchange(call, answer, () => undefined);
  }

  close(): Promise<void> {
    return this.agent.close();
  }

  private form({ kind, text, parameters }: Operation): string {
    const field = kind === 'query' ? kind : (profiles[this.target.profile].updateField ?? kind);
    return String(new URLSearchParams([[field, text], ...parameters]));
  }

  /** Gives an `Authorization` to try again with, or undefined once the client has its answer. */
  private exchange(
    call: Dispatcher.DispatchOptions,
    { response, asBoolean, late }: Answer,
    sign: (challenge: string) => string | undefined,
  ): Promise<string | undefined> {
    return new Promise((resolve, reject) => {
      let signed: string | undefined;
      let held: string | undefined;
      // A request that is still connecting cannot be aborted yet.
      late?.throwIfAborted();
      late?.addEventListener('abort', () => reject(late.reason));
      this.agent.dispatch(call, {
        onRequestStart(controller) {
          const stop = (): void => controller.abort(new Error('The request was given up.'));
          if (response.destroyed || late?.aborted) return stop();
          response.once('close', () => response.writableEnded || stop());
          late?.addEventListener('abort', stop);
        },
        onResponseStart(_, status, headers) {
          if (status === 401) signed = sign(String(headers['www-authenticate']));
          if (status === 200 && asBoolean) held = '';
          if (status < 200 || signed !== undefined || held !== undefined) return;
          response.writeHead(status, Object.assign(without(headers, ownResponseHeaders), dataOnly));
        },
        onResponseData(controller, chunk) {
          if (held !== undefined) held = (held + chunk).slice(0, longestBoolean);
          else if (signed === undefined && !response.write(chunk) && !controller.paused) {
            controller.pause();
            response.once('drain', () => controller.resume());
          }
        },
        onResponseEnd() {
          if (held !== undefined) sendBoolean(response, held);
          else if (signed === undefined) response.end();
          resolve(signed);
        },
        onResponseError: (_, error) => reject(networkError(this.target, error)),
      });
    });
  }
}

/** `results` are SPARQL results in JSON. */
export function sendBoolean(response: ServerResponse, results: string): void {
  // Virtuoso 7.2.5 gives a column, with a row for true.
  const asRow = results.includes('"__ASK_RETVAL"') ? String(/"value"\s*:\s*"1"/.test(results)) : undefined;
  const answer = /"boolean"\s*:\s*(true|false)/.exec(results)?.[1] ?? asRow;
  if (answer) response.writeHead(200, { 'content-type': 'text/boolean' }).end(answer);
  else response.writeHead(406, { 'content-type': 'text/plain' }).end('Only an ASK query gives text/boolean.\n');
}

/** As they are written. A secret among them is a stored login, which no request borrows. */
function openParameters({ search }: URL): string[] {
  const pairs = search.slice(1).split('&');
  return pairs.filter((pair) => ![...new URLSearchParams(pair).keys()].some(isSecretParameter));
}

function without(headers: IncomingHttpHeaders, names: ReadonlySet<string>): IncomingHttpHeaders {
  const kept: IncomingHttpHeaders = {};
  for (const name in headers) if (!names.has(name)) kept[name] = headers[name];
  return kept;
}
