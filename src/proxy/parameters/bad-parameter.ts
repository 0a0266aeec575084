import type { QuadrilleError } from '../../errors/quadrille-error.js';
import { refusal } from '../refusal.js';

export const badParameter = (name: string, reason: string, hint: string): QuadrilleError =>
  refusal('bad-parameter', `${name.slice(0, 100)} cannot be applied: ${reason}. Nothing was run.`, hint);
