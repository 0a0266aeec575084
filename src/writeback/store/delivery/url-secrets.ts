import { targets } from '../../../catalog/targets.js';
import { usageError } from '../../../errors/quadrille-error.js';
import { isSecretParameter, mask } from '../../../errors/redact-secrets.js';
import type { ResumeOptions } from '../../../options/jobs.js';
import type { SparqlStore } from '../../sparql-store.js';

type Address = Omit<SparqlStore, 'login'>;
type Change = (name: string, value: string) => string;

const parameter = /(?<=[?&])([^=&]+)=([^&]+)/g;

const changeUrl = (url: string, change: Change): string =>
  url.replace(parameter, (whole, name, value) => (isSecretParameter(name) ? `${name}=${change(name, value)}` : whole));

const hidden = (url: string): string => changeUrl(url, () => mask);

function changeUrls(target: Address, change: (url: string) => string): Address {
  const { query, update, graphStore } = target.endpoints;
  const endpoints = { query: change(query), update: change(update), graphStore: change(graphStore) };
  return { ...target, url: change(target.url), endpoints };
}

/** A secret in a URL's query is a login, which no journal keeps. */
export const hideUrlSecrets = (target: Address): Address => changeUrls(target, hidden);

/** Takes them from the registered target at that address, or else from `token`, which is then no `bearer` token. */
export async function restoreUrlSecrets(
  target: Address,
  options: ResumeOptions,
): Promise<{ readonly target: Address; readonly bearer?: string }> {
  const urls = [target.url, ...Object.values(target.endpoints)];
  if (!urls.some((url) => url.includes(`=${mask}`))) return { target, bearer: options.token };
  const registered = target.name === undefined ? undefined : await targets.find(target.name, options);
  if (registered?.url !== undefined && hidden(registered.url) === target.url) {
    const { url, queryEndpoint = url, updateEndpoint = url, graphStoreEndpoint = url } = registered;
    const restore = (journalled: string, own: string): string =>
      fill(journalled, (name) => [...own.matchAll(parameter)].find(([, key]) => key === name)?.[2]);
    const endpoints = {
      query: restore(target.endpoints.query, queryEndpoint),
      update: restore(target.endpoints.update, updateEndpoint),
      graphStore: restore(target.endpoints.graphStore, graphStoreEndpoint),
    };
    return { target: { ...target, url, endpoints }, bearer: options.token };
  }
  const token = options.token && encodeURIComponent(options.token);
  return { target: changeUrls(target, (url) => fill(url, () => token)) };
}

const fill = (url: string, secretOf: (name: string) => string | undefined): string =>
  changeUrl(url, (name) => {
    const secret = secretOf(name);
    if (secret) return secret;
    throw usageError(`The journal does not keep the ${name} in the store's URL.`, 'Give its value with --token.');
  });
