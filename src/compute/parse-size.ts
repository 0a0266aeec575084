import { QuadrilleError } from '../errors/quadrille-error.js';

const smallest = 64e6;

/** Bytes from `512MB`, `2g` or `1.5 GiB`. */
export function parseSize(size: string): number {
  const [, amount, unit = '', binary] = /^(\d+(?:\.\d+)?) ?([kmgt])(i)?b?$/i.exec(size.trim()) ?? [];
  const bytes = Math.floor(Number(amount) * (binary ? 1024 : 1000) ** ('kmgt'.indexOf(unit.toLowerCase()) + 1));
  if (bytes >= smallest) return bytes;
  throw new QuadrilleError('bad-size', `"${size}" is not a memory limit.`, {
    kind: 'usage',
    hint: 'Give a size of 64MB or more, such as 512MB or 4GB.',
  });
}
