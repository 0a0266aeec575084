import { type Place, QuadrilleError } from '../errors/quadrille-error.js';

const limits = {
  size: { most: 8 * 2 ** 20, of: 'characters', hint: 'Check that this is the mapping, and not the data.' },
  nesting: { most: 200, of: 'levels of nesting', hint: 'Split the expression over several BINDs, or use IN.' },
  rules: { most: 100_000, of: 'triple patterns', hint: 'Split the mapping over several files.' },
} as const;

export function checkLimit(limit: keyof typeof limits, count: number, place: Place | undefined): void {
  const { most, of, hint } = limits[limit];
  if (count <= most) return;
  const message = `The mapping has more than ${most.toLocaleString('en')} ${of}.`;
  throw new QuadrilleError('mapping-too-large', message, { place, hint });
}
