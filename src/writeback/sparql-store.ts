import type { StoreKind } from '../options/connection.js';

export interface Endpoints {
  readonly query: string;
  readonly update: string;
  /** The Graph Store Protocol's address, without `?graph=`. */
  readonly graphStore: string;
}

/** A password is sent by Basic or by Digest, as the store asks. */
export type Login =
  | { readonly kind: 'password'; readonly username: string; readonly password: string }
  | { readonly kind: 'token'; readonly token: string };

/** Where one store is, and how it is asked. Journals and shard tables keep it, without its login. */
export interface SparqlStore {
  readonly kind: 'store';
  /** The name under which it is registered, if it is. */
  readonly name?: string;
  /** The dataset or repository. Holds no login, so it can be shown. */
  readonly url: string;
  readonly profile: StoreKind;
  readonly endpoints: Endpoints;
  readonly login?: Login;
  /** The store asks for Digest, so the password itself is never sent. */
  readonly digest?: boolean;
  /** A PEM file of the authorities to trust in place of Node's own. */
  readonly caFile?: string;
  /** The Stardog user to act as. */
  readonly runAs?: string;
  /** The most bytes of RDF in one request. Setting it also rules out sending a whole graph in one. */
  readonly batchBytes?: number;
  /** How long the store may stay silent on one request. */
  readonly timeoutSeconds?: number;
  /** How often a transient fault is retried. */
  readonly retries?: number;
}
