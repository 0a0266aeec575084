import { toQuadrilleError as convert } from '../errors/describe-error.js';
import type { ErrorCode } from '../errors/error-code.js';
import { type ErrorDetails, QuadrilleError as OwnError } from '../errors/quadrille-error.js';

export { describeError } from '../errors/describe-error.js';
export type { ErrorKind, Place } from '../errors/quadrille-error.js';
export type { ErrorCode };

/** Its texts hold no secret that can be recognised, so they are fit to print, journal and serve. */
export interface QuadrilleError extends Omit<OwnError, 'code'> {
  /** A kebab-case name to test, such as `unknown-column`. A later release, or a program's own error, may have another. */
  readonly code: ErrorCode | (string & {});
}

/** The same class as within, where only an `ErrorCode` compiles. */
export const QuadrilleError = OwnError as {
  new (code: QuadrilleError['code'], message: string, details?: ErrorDetails): QuadrilleError;
  readonly prototype: QuadrilleError;
};

/** Whatever is not ours, a cancel or the operating system's is a bug. */
export const toQuadrilleError: (cause: unknown) => QuadrilleError = convert;
