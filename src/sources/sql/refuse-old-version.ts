import { QuadrilleError } from '../../errors/quadrille-error.js';
import { products } from './vendors.js';

/** `version` is such as `PostgreSQL 17.2`. */
export function refuseOldVersion(version: string, label: string): void {
  const [product = '', number = ''] = version.split(' ');
  const oldest = products.find(({ name }) => name === product)?.oldestVersion ?? '0';
  if (number.localeCompare(oldest, 'en', { numeric: true }) >= 0) return;
  throw new QuadrilleError(
    'unsupported-database',
    `${label} runs ${version}, and the oldest that can be read is ${oldest}.`,
    {
      hint: 'Upgrade the server, or export its tables to CSV files.',
    },
  );
}
