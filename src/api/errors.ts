import { toQuadrilleError as convert } from '../errors/describe-error.js';
import type { ErrorCode } from '../errors/error-code.js';
import { type ErrorDetails, QuadrilleError as OwnError, type PublicError } from '../errors/quadrille-error.js';

export { describeError } from '../errors/describe-error.js';
export type { ErrorKind, Place } from '../errors/quadrille-error.js';
export type { ErrorCode };

export interface QuadrilleError extends PublicError {}

/** The same class as within, where only an `ErrorCode` compiles. */
export const QuadrilleError = OwnError as Omit<typeof OwnError, 'prototype'> & {
  new (code: QuadrilleError['code'], message: string, details?: ErrorDetails): QuadrilleError;
  readonly prototype: QuadrilleError;
};

/** Whatever is not ours, a cancel or the operating system's is a bug. */
export const toQuadrilleError: (cause: unknown) => QuadrilleError = convert;
