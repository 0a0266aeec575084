import { listWords } from '../../errors/list-words.js';
import { mysql } from './mysql/mysql.js';
import { postgres } from './postgres/postgres.js';
import type { Product, Vendor } from './vendor.js';

export const vendors: readonly Vendor[] = [postgres, mysql];

export const vendorNamed = (name: string): Vendor => vendors.find((vendor) => vendor.name === name) as Vendor;

export const vendorOfScheme = (scheme: string): Vendor | undefined =>
  vendors.find(({ url }) => Object.hasOwn(url.schemes, scheme));

export const products: readonly Product[] = vendors.flatMap((vendor) => vendor.products);

export const productNames: string = listWords(
  products.map(({ name }) => name),
  'and',
);

/** For a hint: each product's way to do one thing. */
export const settingsFor = (purpose: 'noTimeLimit' | 'sessionSetting'): string =>
  listWords(
    products.flatMap((product) => (product[purpose] ? `${product[purpose]} (${product.name})` : [])),
    'or',
  );
