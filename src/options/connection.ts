import { type OptionsOf, option } from './schema.js';
import { oneOf, positive, text, wholeFrom } from './value-rules.js';

export const storeKinds = ['fuseki', 'oxigraph', 'rdf4j', 'graphdb', 'stardog', 'virtuoso', 'generic'] as const;

/** Names a store's profile: what it can do, and where its endpoints are. */
export type StoreKind = (typeof storeKinds)[number];

export const credentials = {
  username: option(text, '-u, --username <user>', "the store's user"),
  password: option(text, '-p, --passwd <password>', 'the password (other users of this machine can see it: prefer -P)'),
  token: option(text, '--token <token>', 'a bearer token'),
};

export const acting = {
  /** The Stardog user to act as. */
  runAs: option(text, '--run-as <user>', 'the Stardog user to act as'),
};

export const login = { ...credentials, ...acting };

export const requests = {
  /** A PEM file of the authorities to trust in place of Node's own. */
  caFile: option(text, '--ca-file <file>', 'a PEM file of the certificate authorities to trust'),
  /** The most bytes of RDF in one request. */
  batchBytes: option(wholeFrom(1), '--batch-size <size>', 'the most RDF in one request, such as 8MB', {
    notation: 'size',
  }),
  /** How long the store may stay silent on one request. */
  timeoutSeconds: option(positive, '--timeout <seconds>', 'how long the store may stay silent (default: 3600)', {
    notation: 'count',
  }),
  /** How often a transient fault is retried. */
  retries: option(wholeFrom(0), '--retries <count>', 'how often a transient fault is retried (default: 6)'),
};

export const store = {
  ...credentials,
  ...requests,
  /** Default: the server is asked. */
  kind: option(oneOf(storeKinds), '--kind <kind>', 'the kind of store (default: the server is asked)'),
  ...acting,
  queryEndpoint: option(
    text,
    '--query-endpoint <url>',
    "where the store takes queries, if not at its kind's usual place",
  ),
  updateEndpoint: option(text, '--update-endpoint <url>', 'the same for updates'),
  graphStoreEndpoint: option(text, '--graph-store-endpoint <url>', 'the same for the Graph Store Protocol'),
};

export const connection = {
  ...store,
  /** A Stardog server, of which DB is a database. */
  server: option(text, '--server <url>', 'a Stardog server, of which DB is a database'),
};

/** How to reach a store. Each of these wins over what a registered target has. */
export interface ConnectionOptions extends OptionsOf<typeof connection> {}

/** Each of these replaces what the target has registered, for this call alone. */
export type LoginOptions = OptionsOf<typeof login>;

/** Those that apply where a store's place and kind are already settled. */
export type RequestOptions = LoginOptions & OptionsOf<typeof requests>;
