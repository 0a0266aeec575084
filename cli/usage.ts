import { QuadrilleError } from '../src/index.js';

export const usage = (message: string, hint: string): QuadrilleError =>
  new QuadrilleError('usage', message, { kind: 'usage', hint });
