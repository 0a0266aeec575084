import type { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import axios, { type AxiosError, type AxiosRequestConfig } from 'axios';
import pRetry from 'p-retry';
import { QuadrilleError } from '../../../errors/quadrille-error.js';
import type { Settings } from '../../frame.js';
import { isLoopback } from '../is-loopback.js';

export interface Request extends AxiosRequestConfig {
  /** Makes the body anew for each try. */
  readonly body?: () => unknown;
  /** Set where a second call would do the work twice, so only one that met the rate limit is repeated. */
  readonly once?: boolean;
}

export type DatabricksApi = <Answer>(method: string, path: string, request?: Request) => Promise<Answer>;

/** The cause of a refused call's error. */
interface Refusal {
  readonly status: number;
  /** Databricks' own name for the failure, such as `RESOURCE_DOES_NOT_EXIST`. */
  readonly code?: string;
  readonly waitSeconds: number;
}

const timeoutMs = 300_000;
/** Passing faults that come with the status of a bad request. Databricks' SDKs retry them too. */
const passingFault = /worker ?environment|ClusterNotReady|Unexpected error|try again later|token bucket limit/i;

export const refusalOf = (error: unknown): Refusal | undefined => (error as Error).cause as Refusal | undefined;

export function ignoreMissing(error: unknown): undefined {
  if (refusalOf(error)?.status !== 404) throw error;
}

export const isTransient = (error: unknown): boolean => (error as QuadrilleError).kind === 'transient';

export function databricksApi(host: string, properties: Settings): DatabricksApi {
  const baseURL = workspaceUrl(host);
  const client = axios.create({
    baseURL,
    headers: { Authorization: `Bearer ${accessToken(properties)}`, 'User-Agent': 'quadrille' },
    timeout: timeoutMs,
    maxRedirects: 0,
    proxy: isLoopback(baseURL) ? false : undefined,
  });
  return (method, url, { body, once, ...request } = {}) =>
    pRetry(
      () =>
        client.request({ method, url, ...request, data: body?.() ?? request.data }).then(
          ({ data }) => data,
          async (error) => Promise.reject(await failure(error, `${method} ${url}`)),
        ),
      {
        retries: 8,
        minTimeout: 250,
        maxTimeout: 30_000,
        async shouldRetry({ error }) {
          const { status, waitSeconds = 0 } = refusalOf(error) ?? {};
          await sleep(1000 * Math.min(60, waitSeconds));
          return once ? status === 429 : isTransient(error);
        },
      },
    );
}

/** An address from a browser has a path and `?o=WORKSPACE` after the host. */
function workspaceUrl(host: string): string {
  const url = /^https?:\/\//i.test(host) ? host : `https://${host}`;
  if (URL.canParse(url) && (/^https:/i.test(url) || isLoopback(url))) return new URL(url).origin;
  const fault = URL.canParse(url) ? 'would send the token without TLS' : 'is not a host name';
  throw new QuadrilleError('bad-compute', `external.compute.host.name ${fault}.`, {
    hint: 'Write it as dbc-1234.cloud.databricks.com.',
  });
}

/** Stardog takes the token from the data source's JDBC login. */
function accessToken(properties: Settings): string {
  const inUrl = /;PWD=([^;]+)/i.exec(properties['jdbc.url'] ?? '')?.[1];
  const token = properties['databricks.token'] || properties['jdbc.password'] || inUrl;
  if (token) return token;
  throw new QuadrilleError('bad-compute', 'A compute on Databricks needs an access token.', {
    hint: 'Give it in jdbc.password, as PWD in jdbc.url, or in databricks.token.',
  });
}

/** The axios error is not kept as the cause, since it holds the token. */
async function failure({ response, message, code }: AxiosError, call: string): Promise<Error> {
  if (!response) {
    return new QuadrilleError('compute-unreachable', `Databricks cannot be reached: ${message}`, {
      kind: code === 'ENOTFOUND' ? 'user' : 'transient',
      hint: 'Check external.compute.host.name.',
    });
  }
  const { status, headers, config } = response;
  const data = config.responseType === 'stream' ? await json(response.data as Readable).catch(() => {}) : response.data;
  const { error_code: name, message: text = '' } = (data ?? {}) as { error_code?: string; message?: string };
  const denied = status === 401 || status === 403;
  const words = [status, name, text].filter(Boolean).join(' ');
  return new QuadrilleError(denied ? 'compute-login' : 'compute-failed', `Databricks refused ${call}: ${words}`, {
    kind: status === 429 || status >= 500 || passingFault.test(text) ? 'transient' : 'user',
    hint: denied ? 'Check the token, and its rights to the cluster, to secrets and to spark.staging.dir.' : undefined,
    cause: { status, code: name, waitSeconds: Number(headers['retry-after']) || 0 } satisfies Refusal,
  });
}
