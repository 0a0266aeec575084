import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { Login } from '../writeback/sparql-store.js';

export interface Caller {
  readonly hasToken: boolean;
  /** Credentials for the store, which alone can judge them. They are never the proxy's token. */
  readonly authorization?: string;
  /** The same, where they are Basic or bearer. */
  readonly login?: Login;
}

/** Carries the token where `Authorization` is needed for the store. */
export const tokenHeader = 'quadrille-token';

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

export const sameSecret = (a: string, b: string): boolean => timingSafeEqual(digest(a), digest(b));

export function identifyCaller({ authorization, [tokenHeader]: own }: IncomingHttpHeaders, token: string): Caller {
  const login = authorization === undefined ? undefined : loginOf(authorization);
  if (login && sameSecret(login.kind === 'token' ? login.token : login.password, token)) return { hasToken: true };
  return { hasToken: typeof own === 'string' && sameSecret(own, token), authorization, login };
}

function loginOf(authorization: string): Login | undefined {
  const [, scheme, value = ''] = /^(basic|bearer) +(\S.*)$/i.exec(authorization) ?? [];
  if (scheme === undefined) return undefined;
  if (scheme.toLowerCase() === 'bearer') return { kind: 'token', token: value };
  const [username = '', ...password] = Buffer.from(value, 'base64').toString().split(':');
  return { kind: 'password', username, password: password.join(':') };
}
