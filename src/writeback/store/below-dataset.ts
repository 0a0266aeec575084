import type { Endpoints } from '../sparql-store.js';
import type { Call, Profile } from './profiles.js';

/** Makes an address from a dataset's path, and keeps the dataset's query, such as `?access_token=`, behind it. */
export function belowDataset<Made extends string | undefined>(dataset: string, make: (path: string) => Made): Made {
  const [, path = '', query] = /^([^?]*)(?:\?(.*))?$/s.exec(dataset) ?? [];
  const url = make(path);
  return (url && query ? `${url}${url.includes('?') ? '&' : '?'}${query}` : url) as Made;
}

export const callBelow = (dataset: string, make: (path: string) => Call): Call => ({
  ...make(dataset),
  url: belowDataset(dataset, (path) => make(path).url),
});

export function usualEndpoints({ endpoints }: Profile, dataset: string, withLogin: boolean): Endpoints {
  const of = (kind: keyof Endpoints): string => belowDataset(dataset, (path) => endpoints(path, withLogin)[kind]);
  return { query: of('query'), update: of('update'), graphStore: of('graphStore') };
}
