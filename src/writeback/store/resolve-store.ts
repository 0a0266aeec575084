import { resolve } from 'node:path';
import { resolveSecret } from '../../catalog/properties.js';
import type { RegisteredTarget } from '../../catalog/targets.js';
import { QuadrilleError } from '../../errors/quadrille-error.js';
import type { ConnectionOptions } from '../../options/connection.js';
import { storeKinds } from '../../options/connection.js';
import type { Login, SparqlStore } from '../sparql-store.js';
import { belowDataset, usualEndpoints } from './below-dataset.js';
import { profiles } from './profiles.js';
import { passwordFileLogin } from './stardog-password-file.js';

export type StoreAddress = Partial<RegisteredTarget> & { readonly url: string };

/** Joins what is registered with what the caller gives. The caller's login replaces the registered one whole. */
export async function resolveStore(
  address: StoreAddress,
  options: ConnectionOptions & { readonly signal?: AbortSignal },
): Promise<SparqlStore> {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const settings: ConnectionOptions = { ...address, ...Object.fromEntries(given) };
  const { kind, caFile, runAs, batchBytes, timeoutSeconds, retries } = settings;
  if (kind !== undefined && !storeKinds.includes(kind)) {
    throw usage(`"${kind}" is not a kind of store.`, `The kinds are ${storeKinds.join(', ')}.`);
  }
  const url = httpUrl(address.url);
  // Only for a kind that the user has settled: a server must not get a password by calling itself Stardog.
  const filed = kind === 'stardog' ? await stardogLogin(url, address, options) : undefined;
  const login = filed ?? loginOf(options, address.username) ?? loginInUrl(url) ?? registeredLogin(address);
  const as = (profile: SparqlStore['profile']): SparqlStore => {
    const dataset = datasetOf(url, profile);
    const usual = usualEndpoints(profiles[profile], dataset, login !== undefined);
    const endpoint = (own: string | undefined, fallback: string): string =>
      own ? withoutLogin(httpUrl(own)) : fallback;
    return {
      kind: 'store',
      name: address.name,
      url: dataset,
      profile,
      endpoints: {
        query: endpoint(settings.queryEndpoint, usual.query),
        update: endpoint(settings.updateEndpoint, usual.update),
        graphStore: endpoint(settings.graphStoreEndpoint, usual.graphStore),
      },
      login,
      digest: address.digest,
      caFile: caFile && resolve(caFile),
      runAs,
      batchBytes,
      timeoutSeconds,
      retries,
    };
  };
  return as(kind ?? (await (await import('./detect-kind.js')).detectKind(as, options.signal)));
}

export function httpUrl(text: string): URL {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  // The text is not quoted, since it may hold a password.
  throw usage("The store's address is not an http or https URL.", 'Write it like http://localhost:3030/dataset.');
}

const withoutLogin = ({ origin, pathname, search }: URL): string => `${origin}${pathname}${search}`;

const datasetOf = (url: URL, kind: SparqlStore['profile']): string =>
  belowDataset(withoutLogin(url), (path) => profiles[kind].dataset(path.replace(/\/+$/, '')));

/** From Stardog's password file, where nothing else gives the user's password or a token. */
async function stardogLogin(url: URL, address: StoreAddress, options: ConnectionOptions): Promise<Login | undefined> {
  const hasSecret = ({ password, token }: ConnectionOptions): boolean => (password ?? token) !== undefined;
  if (hasSecret(options) || (options.username === undefined && (url.username || hasSecret(address)))) return undefined;
  const database = new URL(datasetOf(url, 'stardog'));
  return passwordFileLogin(database, options.username ?? address.username);
}

function loginOf({ username, password, token }: ConnectionOptions, registeredUser?: string): Login | undefined {
  if (token !== undefined) return { kind: 'token', token };
  if (username === undefined && password === undefined) return undefined;
  const user = username ?? registeredUser;
  if (user !== undefined && password !== undefined) return { kind: 'password', username: user, password };
  throw usage('A login needs both a user and a password.', 'Give -u USER with -P or -p PASSWORD, or give --token.');
}

export function loginInUrl({ username, password }: URL): (Login & { kind: 'password' }) | undefined {
  if (username === '') return undefined;
  const decode = (text: string): string =>
    new URLSearchParams(`v=${text.replace(/[+&]/g, encodeURIComponent)}`).get('v') ?? '';
  return { kind: 'password', username: decode(username), password: decode(password) };
}

function registeredLogin({ name, username, password, token }: StoreAddress): Login | undefined {
  const secret = (text?: string): string | undefined => text && resolveSecret(text, `The login of target "${name}"`);
  return loginOf({ username, password: secret(password), token: secret(token) });
}

const usage = (message: string, hint: string): QuadrilleError =>
  new QuadrilleError('bad-connection', message, { kind: 'usage', hint });
