import type { ConnectionOptions } from '../options/connection.js';
import { isText } from '../options/value-rules.js';
import { catalogSection } from './catalog.js';

/** One without a URL is an embedded store, unless it is sharded. The password and the token are as written, with their `${ENV}`. */
export interface RegisteredTarget extends Omit<ConnectionOptions, 'server'> {
  readonly name: string;
  readonly url?: string;
  readonly digest?: boolean;
  /** Its shard table names its stores. */
  readonly sharded?: boolean;
}

export const targets = catalogSection<RegisteredTarget>({
  noun: 'target',
  unknownCode: 'unknown-target',
  addCommand: 'target add NAME [URL]',
  isWhole: ({ url, kind }) => (url === undefined ? kind === undefined : isText(url)),
});
