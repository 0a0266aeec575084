import { storeKinds } from '../catalog/connection.js';
import { callback, flag, oneOf, positive, signal, text, texts, textsByName, wholeFrom } from './value-rules.js';

// The rules for the options that several functions take.

export const home = { home: text };

export const listing = { ...home, onDamaged: callback };

export const cancellable = { ...home, signal };

export const engine = { memoryLimit: text, workDir: text };

export const job = { ...cancellable, ...engine, onEvent: callback };

export const login = { username: text, password: text, token: text, runAs: text };

export const requests = { caFile: text, batchBytes: wholeFrom(1), timeoutSeconds: positive, retries: wholeFrom(0) };

export const store = {
  ...login,
  ...requests,
  kind: oneOf(storeKinds),
  queryEndpoint: text,
  updateEndpoint: text,
  graphStoreEndpoint: text,
};

export const connection = { ...store, server: text };

export const errorPolicy = { onError: oneOf(['fail', 'skip']), maxErrors: wholeFrom(0), rejects: text };

export const replacing = { removeAll: flag, allowShrink: flag };

export const virtualGraph = { ...home, dataSource: text, format: text, base: text, prefixes: textsByName };

export const mapping = { compute: text, allowUnbound: texts };

/** What shapes a graph alike in an import and in a cache. */
export const materializing = {
  ...mapping,
  ...errorPolicy,
  partitionColumn: text,
  partitions: wholeFrom(1),
  skolemize: flag,
  pipe: text,
};
