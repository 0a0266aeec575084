import { QuadrilleError } from '../errors/quadrille-error.js';
import type { Write } from './write.js';

/** A failed export gives no rows, and must not wipe what is there. */
export function refuseEmptyReplace({ mode, allowShrink }: Write, quads: number): void {
  if (mode !== 'replace' || allowShrink || quads > 0) return;
  throw new QuadrilleError('empty-replace', 'The job gave no triples, so it would replace the target by nothing.', {
    hint: 'Check the source. Give --allow-shrink if the target should be emptied. Nothing was changed.',
  });
}
