import type { ConnectionOptions } from '../options/connection.js';
import { connection } from '../options/connection.js';

export const givenConnection = (options: ConnectionOptions): (keyof ConnectionOptions)[] =>
  (Object.keys(connection) as (keyof ConnectionOptions)[]).filter((name) => options[name] !== undefined);
