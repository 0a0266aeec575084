import type { Knex } from 'knex';
import type { Vendor } from './vendor.js';

/** knex only writes SQL here. It has no connection, and takes long enough to load that it is loaded on demand. */
export async function queryBuilder({ knexClient }: Pick<Vendor, 'knexClient'>): Promise<Knex> {
  const { default: knex } = await import('knex');
  return knex({ client: knexClient });
}
