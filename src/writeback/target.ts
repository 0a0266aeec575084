import type { ConnectionOptions, StoreKind } from '../options/connection.js';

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

export interface FileTarget {
  readonly kind: 'file';
  readonly path: string;
}

export interface StdoutTarget {
  readonly kind: 'stdout';
}

export interface EmbeddedTarget {
  readonly kind: 'embedded';
  readonly name: string;
  readonly folder: string;
}

/** Several stores that hold its graphs between them, by a hash of the subject. */
export interface ShardedTarget {
  readonly kind: 'sharded';
  readonly name: string;
  readonly home: string;
  /** As they were when it was resolved. A write reads the table again, once it has it to itself. */
  readonly stores: readonly SparqlStore[];
  readonly connection: ConnectionOptions;
}

export type Target = FileTarget | StdoutTarget | EmbeddedTarget | SparqlStore | ShardedTarget;
