import { type Place, QuadrilleError } from '../errors/quadrille-error.js';

/** For a mapping that is well formed but has no meaning. */
export function invalidMapping(message: string, place: Place | undefined, hint: string): never {
  throw new QuadrilleError('invalid-mapping', message, { place, hint });
}

export function unsupported(feature: string, place: Place | undefined, hint: string): never {
  throw new QuadrilleError('unsupported', `${feature} is not supported.`, { place, hint });
}

export function syntaxError(message: string, place: Place | undefined, hint: string): never {
  throw new QuadrilleError('mapping-syntax', message, { place, hint });
}
