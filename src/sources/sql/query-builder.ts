import type { Knex } from 'knex';
import type { Driver } from './vendor.js';

const builders = new Map<string, Knex>();

/** knex only writes SQL here. It has no connection, and takes long enough to load that it is loaded on demand. */
export async function queryBuilder({ knexClient }: Pick<Driver, 'knexClient'>): Promise<Knex> {
  const builder = builders.get(knexClient) ?? (await import('knex')).default({ client: knexClient });
  builders.set(knexClient, builder);
  return builder;
}
