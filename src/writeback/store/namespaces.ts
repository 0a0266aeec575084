import type { Prefixes } from '../../rdf/vocabulary.js';
import { belowDataset } from './below-dataset.js';
import type { StoreClient } from './store-client.js';
import { StoreError } from './store-error.js';

/** Stardog's reply, or RDF4J's. */
interface Listing {
  readonly namespaces?: readonly { readonly prefix: string; readonly name: string }[];
  readonly results?: { readonly bindings: readonly Record<'prefix' | 'namespace', { readonly value: string }>[] };
}

/** The prefixes that the store keeps for its users. One that does not list them to this user has none. */
export async function storeNamespaces(client: StoreClient): Promise<Prefixes> {
  const { profile, target } = client;
  if (!profile.namespaces) return {};
  const headers = { Accept: profile.namespaces.type };
  try {
    const url = belowDataset(target.url, (dataset) => `${dataset}/${profile.namespaces?.path}`);
    const { namespaces = [], results }: Listing = JSON.parse(
      (await client.retrying(() => client.send({ method: 'GET', url, headers }))).text,
    );
    return Object.fromEntries([
      ...namespaces.map(({ prefix, name }) => [prefix, name]),
      ...(results?.bindings ?? []).map(({ prefix, namespace }) => [prefix.value, namespace.value]),
    ]);
  } catch (error) {
    if (error instanceof SyntaxError || (error instanceof StoreError && [403, 404, 406].includes(error.status)))
      return {};
    throw error;
  }
}
