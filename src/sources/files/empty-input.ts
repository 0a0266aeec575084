import { QuadrilleError } from '../../errors/quadrille-error.js';

export function emptyInput(paths: readonly string[]): QuadrilleError {
  return new QuadrilleError('empty-file', `${paths.length > 1 ? 'Every input' : paths[0]} is empty.`, {
    hint: 'Check the export that wrote it. Even with no rows, CSV has a header and JSON has brackets.',
  });
}
