import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { refusal } from './refusal.js';

export interface OriginRules {
  /** The address that the proxy listens on. */
  readonly host: string;
  readonly allowedHosts: readonly string[];
  readonly allowedOrigins: readonly string[];
}

export const isLoopback = (host: string): boolean =>
  host === 'localhost' || host === '::1' || (isIP(host) === 4 && host.startsWith('127.'));

/**
 * Keeps other sites' pages out: by `Origin` and `Sec-Fetch-Site`, and by `Host` where a site has pointed its own name
 * at this machine. The check gives the origin where it is an allowed foreign one, which needs CORS headers.
 */
export function originCheck({ host, allowedHosts, allowedOrigins }: OriginRules) {
  const loopback = isLoopback(host);
  const names = new Set([host, ...(loopback ? [] : [hostname()]), ...allowedHosts].map((name) => name.toLowerCase()));
  const origins = new Set(allowedOrigins.map((origin) => URL.parse(origin)?.origin).filter((own) => own !== 'null'));

  return ({ headers, url }: IncomingMessage): string | undefined => {
    const authority = headers.host?.toLowerCase() ?? '';
    const name = authority.replace(/:\d+$/, '').replace(/^\[(.*)\]$/, '$1');
    if (!names.has(name) && !isLoopback(name) && (loopback || !isIP(name))) {
      throw refusal('foreign-request', 'This Host is not one of the proxy.', 'Start it with --allow-host NAME.');
    }
    const { origin } = headers;
    if (origin !== undefined && origins.has(origin)) return origin;
    const foreign =
      origin === undefined
        ? headers['sec-fetch-site']?.endsWith('-site') && url !== '/'
        : URL.parse(origin)?.host !== authority;
    if (!foreign) return undefined;
    throw refusal(
      'foreign-request',
      'Pages of other sites may not use the proxy.',
      'Start it with --allow-origin URL.',
    );
  };
}
