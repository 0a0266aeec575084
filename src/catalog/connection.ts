export const storeKinds = ['fuseki', 'oxigraph', 'rdf4j', 'graphdb', 'stardog', 'virtuoso', 'generic'] as const;

/** Names a store's profile: what it can do, and where its endpoints are. */
export type StoreKind = (typeof storeKinds)[number];

/** How to reach a store. Each of these wins over what a registered target has. */
export interface ConnectionOptions {
  /** A Stardog server, of which DB is a database. */
  readonly server?: string;
  /** Default: the server is asked. */
  readonly kind?: StoreKind;
  readonly username?: string;
  readonly password?: string;
  readonly token?: string;
  readonly runAs?: string;
  readonly caFile?: string;
  readonly queryEndpoint?: string;
  readonly updateEndpoint?: string;
  readonly graphStoreEndpoint?: string;
  readonly batchBytes?: number;
  readonly timeoutSeconds?: number;
  readonly retries?: number;
}

/** Those that apply where a store's place and kind are already settled. */
export type RequestOptions = Omit<ConnectionOptions, 'server' | 'kind' | `${string}Endpoint`>;
