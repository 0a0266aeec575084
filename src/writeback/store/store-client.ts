import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import axios, { type AxiosInstance } from 'axios';
import pRetry from 'p-retry';
import type { SparqlStore } from '../sparql-store.js';
import { ownAgents, sharedAgents } from './agents.js';
import { digestSigner, type Signer } from './digest.js';
import { type Call, type Profile, profiles } from './profiles.js';
import { retryPolicy } from './retry-policy.js';
import { isTransient, networkError, refusalError, StoreError } from './store-error.js';

export interface StoreRequest extends Call {
  readonly headers?: Readonly<Record<string, string>>;
  /** A function gives the body anew for each try. It is sent in chunks, unless a header gives its length. */
  readonly body?: string | Buffer | (() => Readable);
}

export interface OpenReply {
  readonly status: number;
  readonly headers: Readonly<Record<string, string | undefined>>;
  readonly body: Readable;
}

export interface Reply extends Omit<OpenReply, 'body'> {
  readonly text: string;
}

export interface ClientOptions {
  readonly signal?: AbortSignal;
  readonly onRetry?: (error: Error) => void;
}

/** Far above any reply to a request of ours, and below what would strain memory. */
const longestReply = 64e6;

/** Node's own, which follows no redirect. Naming it also has axios time silence, not the whole of a long upload. */
const transport = {
  request: (options: https.RequestOptions, onReply: (reply: http.IncomingMessage) => void): http.ClientRequest =>
    (options.protocol === 'https:' ? https : http).request(options, onReply),
};

/** GraphDB's own login gives a token that comes with its scheme. */
const tokenHeader = (token: string): string => (token.startsWith('GDB ') ? token : `Bearer ${token}`);

/** HTTP to one store: its login, TLS, redirects and retries. */
export class StoreClient {
  readonly profile: Profile;
  /** The `Server` header of the last reply, once there has been one. */
  server: string | undefined;
  private readonly http: AxiosInstance;
  private readonly ca: string | undefined;
  private digest: Signer | undefined;
  private challenged: Promise<void> | undefined;

  constructor(
    readonly target: SparqlStore,
    readonly options: ClientOptions = {},
  ) {
    this.profile = profiles[target.profile];
    this.ca = target.caFile === undefined ? undefined : readFileSync(target.caFile, 'utf8');
    this.http = axios.create({
      ...sharedAgents(this.ca),
      timeout: retryPolicy(target).timeoutSeconds * 1000,
      signal: options.signal,
      transport,
      responseType: 'stream',
      transformRequest: [],
      validateStatus: null,
      headers: { 'User-Agent': 'Quadrille', Accept: '*/*', 'Accept-Encoding': 'gzip' },
    });
  }

  /** Tries once, and gives a successful reply as a stream. */
  async open(request: StoreRequest): Promise<OpenReply> {
    await this.usesDigest();
    let url = new URL(request.url);
    for (let turn = 0; ; turn++) {
      const signer = this.digest;
      const reply = await this.exchange(request, url, this.loginHeaders(request.method, url));
      const { status, headers } = reply;
      // Virtuoso stops a query or an update at its time limit, and still reports success.
      if (status < 300 && headers['x-sql-state'] === 'S1TAT') {
        reply.body.destroy();
        throw refusalError(this.target, { status: 500, text: 'S1TAT' });
      }
      if (status < 300) return reply;
      const text = await this.read(reply, 8192).catch(() => '');
      const { location = '', 'retry-after': retryAfter } = headers;
      const moved = [307, 308].includes(status) && URL.canParse(location, url.href) && new URL(location, url);
      const stale = !signer || turn === 0 || /stale="?true/i.test(headers['www-authenticate'] ?? '');
      if (turn < 5 && moved && moved.origin === url.origin) url = moved;
      else if (!(turn < 5 && stale && this.takeChallenge(reply))) {
        throw refusalError(this.target, { status, text, retryAfter, location, errorCode: headers['sd-error-code'] });
      }
    }
  }

  /** Tries once. */
  async send(request: StoreRequest): Promise<Reply> {
    const reply = await this.open(request);
    return { status: reply.status, headers: reply.headers, text: await this.read(reply, longestReply) };
  }

  /** Tries once, and gives the reply whatever its status. Sends the login only if it is asked for and may be sent. */
  async probe(request: StoreRequest, mayLogIn = false): Promise<Reply> {
    const url = new URL(request.url);
    let reply = await this.exchange(request, url, {});
    // The challenge may be all that names the server, so it outlasts the login.
    const challenge = reply.headers['www-authenticate'];
    if (reply.status === 401 && mayLogIn && this.target.login) {
      reply.body.destroy();
      this.takeChallenge(reply);
      reply = await this.exchange(request, url, this.loginHeaders(request.method, url));
    }
    const headers = challenge === undefined ? reply.headers : { 'www-authenticate': challenge, ...reply.headers };
    return { status: reply.status, headers, text: await this.read(reply, 65_536) };
  }

  /** Repeats `attempt` after a transient fault. A store that has never answered is given up on sooner. */
  retrying<Result>(attempt: (number: number) => Promise<Result>): Promise<Result> {
    const { signal, onRetry } = this.options;
    const { retries, firstWaitMs, factor, longestWaitMs, longestRetryAfterMs } = retryPolicy(this.target);
    return pRetry(attempt, {
      retries,
      minTimeout: firstWaitMs,
      factor,
      maxTimeout: longestWaitMs,
      randomize: true,
      signal,
      shouldRetry: async ({ error, attemptNumber }) => {
        const unheard = this.server === undefined && this.target.retries === undefined && attemptNumber > 3;
        if (!isTransient(error) || unheard) return false;
        onRetry?.(error);
        if (error instanceof StoreError)
          await sleep(Math.min(error.retryAfterMs, longestRetryAfterMs), undefined, { signal });
        return true;
      },
    });
  }

  /** The store is asked with an empty update, before a password could reach it by Basic. */
  async usesDigest(): Promise<boolean> {
    const { login, digest, endpoints } = this.target;
    if (login?.kind !== 'password' || digest === false) return false;
    const headers = { 'Content-Type': 'application/sparql-update' };
    this.challenged ??= this.probe({ method: 'POST', url: endpoints.update, headers, body: ' ' })
      .then((reply) => {
        const refusal = refusalError(this.target, { ...reply, retryAfter: reply.headers['retry-after'] });
        if (!this.takeChallenge(reply) && isTransient(refusal)) throw refusal;
      })
      .catch((error) => {
        this.challenged = undefined;
        throw error;
      });
    await this.challenged;
    return this.digest !== undefined;
  }

  loginHeaders(method: string, url: URL): Record<string, string> {
    const { login, runAs, digest } = this.target;
    const headers: Record<string, string> = runAs ? { 'SD-Run-As': runAs } : {};
    if (this.digest) headers.Authorization = this.digest(method, url);
    else if (login?.kind === 'token') headers.Authorization = tokenHeader(login.token);
    else if (login && !digest) {
      headers.Authorization = `Basic ${Buffer.from(`${login.username}:${login.password}`).toString('base64')}`;
    }
    return headers;
  }

  private takeChallenge({ status, headers }: Omit<OpenReply, 'body'>): boolean {
    const { login } = this.target;
    if (status !== 401 || login?.kind !== 'password') return false;
    const signer = digestSigner(headers['www-authenticate'] ?? '', login.username, login.password);
    this.digest = signer ?? this.digest;
    return signer !== undefined;
  }

  private async exchange({ method, headers, body }: StoreRequest, url: URL, login: object): Promise<OpenReply> {
    const data = typeof body === 'function' ? body() : body;
    // A stream's connection is not used again: the store may refuse early, or leave the last chunk unread.
    const agents = data instanceof Readable ? ownAgents(this.ca) : {};
    const close = (): void => {
      for (const part of [data, ...Object.values(agents)]) (part as Partial<Readable> | undefined)?.destroy?.();
    };
    let bodyError: Error | undefined;
    if (data instanceof Readable) data.once('error', (error) => (bodyError = error));
    try {
      const reply = await this.http.request<Readable>({
        method,
        url: url.href,
        data,
        headers: { ...headers, ...login },
        ...agents,
      });
      this.server = String(reply.headers.server ?? '');
      reply.data.once('close', close);
      return { status: reply.status, headers: { ...reply.headers } as OpenReply['headers'], body: reply.data };
    } catch (error) {
      const ours = bodyError;
      close();
      this.options.signal?.throwIfAborted();
      throw ours ?? networkError(this.target, error as Error);
    }
  }

  private async read({ body }: OpenReply, limit: number): Promise<string> {
    let text = '';
    try {
      for await (const chunk of body.setEncoding('utf8')) {
        text += chunk;
        if (text.length > limit) break;
      }
    } catch (error) {
      this.options.signal?.throwIfAborted();
      throw networkError(this.target, error as Error);
    }
    return text;
  }
}
