import type { RegisteredTarget } from '../../catalog/targets.js';
import { redactSecrets } from '../../errors/redact-secrets.js';
import type { AddTargetOptions } from '../../options/targets.js';
import type { Registry } from '../registry.js';
import { badTarget } from '../registry.js';
import type { StoreAddress } from './resolve-store.js';
import { httpUrl, loginInUrl, resolveStore } from './resolve-store.js';
import { openStore, proveStore } from './store-target.js';

const addressOf = (entry: RegisteredTarget): RegisteredTarget & StoreAddress => ({
  ...entry,
  url: entry.url as string,
});

export const storeRegistry: Registry = {
  entry: (name, url, options) => storeEntry(name, url as string, options),
  open: (entry, options) => openStore(addressOf(entry), options),
  async describe(entry) {
    const { name, url, kind = 'generic', username, token } = addressOf(entry);
    return { name, kind, location: redactSecrets(url), login: token === undefined ? username : 'token' };
  },
  upstream: (entry) => resolveStore(addressOf(entry), {}),
};

async function storeEntry(name: string, url: string, options: AddTargetOptions): Promise<RegisteredTarget> {
  const { kind, token, runAs, queryEndpoint, updateEndpoint, graphStoreEndpoint, batchBytes, timeoutSeconds, retries } =
    options;
  const { username, password } = options.username || token ? options : { ...options, ...loginInUrl(httpUrl(url)) };
  if (options.check === false && !kind)
    throw badTarget('Without a check, the kind of store is unknown.', 'Give --kind.');
  const given = { kind, username, password, token, runAs, batchBytes, timeoutSeconds, retries };
  const endpoints = { queryEndpoint, updateEndpoint, graphStoreEndpoint };
  const target = await resolveStore(
    { name, url, ...given, ...endpoints },
    { caFile: options.caFile, signal: options.signal },
  );
  return {
    name,
    url: target.url,
    ...given,
    kind: target.profile,
    caFile: target.caFile,
    queryEndpoint: queryEndpoint && target.endpoints.query,
    updateEndpoint: updateEndpoint && target.endpoints.update,
    graphStoreEndpoint: graphStoreEndpoint && target.endpoints.graphStore,
    digest: options.check === false ? undefined : await proveStore(target, options.signal),
  };
}
