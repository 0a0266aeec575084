import { setTimeout as sleep } from 'node:timers/promises';
import axios, { type AxiosError, type AxiosRequestConfig } from 'axios';
import pRetry from 'p-retry';
import { QuadrilleError } from '../../../errors/quadrille-error.js';
import type { Settings } from '../../../sql/cluster-engine.js';
import { isLoopback } from '../is-loopback.js';

export interface Request extends AxiosRequestConfig {
  /** Makes the body anew for each try. */
  readonly body?: () => unknown;
  /** Set where a second call would do the work twice, so only a refusal is retried. */
  readonly once?: boolean;
}

export type DatabricksApi = <Answer>(method: string, path: string, request?: Request) => Promise<Answer>;

const timeoutMs = 300_000;

/** Databricks' own name for the failure, such as `RESOURCE_DOES_NOT_EXIST`. */
export const errorCode = (error: unknown): unknown => ((error as Error).cause as { code?: string } | undefined)?.code;

export const isMissing = (error: unknown): boolean => ((error as Error).cause as { status?: number })?.status === 404;

export function databricksApi(host: string, properties: Settings): DatabricksApi {
  const baseURL = /^https?:\/\//i.test(host) ? host : `https://${host}`;
  const loopback = isLoopback(baseURL);
  if (/^http:/i.test(baseURL) && !loopback) {
    throw new QuadrilleError('bad-compute', 'external.compute.host.name would send the token without TLS.', {
      hint: 'Leave out http://.',
    });
  }
  const client = axios.create({
    baseURL,
    headers: { Authorization: `Bearer ${accessToken(properties)}`, 'User-Agent': 'quadrille' },
    timeout: timeoutMs,
    maxRedirects: 0,
    proxy: loopback ? false : undefined,
  });
  return (method, url, { body, once, ...request } = {}) =>
    pRetry(async () => (await client.request({ method, url, ...request, data: body?.() ?? request.data })).data, {
      retries: 8,
      minTimeout: 250,
      maxTimeout: 30_000,
      async shouldRetry({ error }) {
        const { response, code } = error as AxiosError;
        if (response?.status === 429) await sleep(1000 * Math.min(60, Number(response.headers['retry-after']) || 0));
        return response?.status === 429 || (!once && code !== 'ENOTFOUND' && (response?.status ?? 500) >= 500);
      },
    }).catch((error) => {
      throw failure(error, `${method} ${url}`);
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
function failure({ response, message }: AxiosError<{ error_code?: string; message?: string }>, call: string): Error {
  if (!response) {
    return new QuadrilleError('compute-unreachable', `Databricks cannot be reached: ${message}`, {
      kind: 'transient',
      hint: 'Check external.compute.host.name.',
    });
  }
  const { status, data } = response;
  const denied = status === 401 || status === 403;
  const words = [status, data?.error_code, data?.message].filter(Boolean).join(' ');
  return new QuadrilleError(denied ? 'compute-login' : 'compute-failed', `Databricks refused ${call}: ${words}`, {
    hint: denied ? 'Check the token, and its rights to the cluster, to secrets and to spark.staging.dir.' : undefined,
    cause: { status, code: data?.error_code },
  });
}
