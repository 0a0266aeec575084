import type { ErrorCode } from './error-code.js';
import { mask, redactSecrets, secretsInLine } from './redact-secrets.js';

/** `usage` exits with status 2, and only `transient` is worth a retry. */
export type ErrorKind = 'usage' | 'user' | 'transient' | 'bug';

export interface Place {
  readonly file?: string;
  /** Line and column count from 1. */
  readonly line?: number;
  readonly column?: number;
  /** The text of that line, shown above a caret. */
  readonly excerpt?: string;
}

export interface ErrorDetails {
  readonly kind?: ErrorKind;
  readonly place?: Place;
  /** What to do about it. */
  readonly hint?: string;
  readonly cause?: unknown;
}

/** Its texts hold no secret that can be recognised, so they are fit to print, journal and serve. */
export class QuadrilleError extends Error {
  override readonly name = 'QuadrilleError';
  /** A kebab-case name that programs can test, such as `unknown-column`. */
  readonly code: ErrorCode;
  readonly kind: ErrorKind;
  readonly place: Place | undefined;
  readonly hint: string | undefined;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    const secrets = secretsInLine(details.place?.excerpt ?? '');
    super(shown(message, secrets), details.cause === undefined ? undefined : { cause: details.cause });
    this.code = code;
    this.kind = details.kind ?? 'user';
    this.place = details.place && shownPlace(details.place, secrets.length > 0);
    this.hint = details.hint && redactSecrets(details.hint);
  }
}

/** As programs see it. Its texts hold no secret that can be recognised, so they are fit to print, journal and serve. */
export interface PublicError extends Omit<QuadrilleError, 'code'> {
  /** A kebab-case name to test, such as `unknown-column`. A later release, or a program's own error, may have another. */
  readonly code: ErrorCode | (string & {});
}

/** A parser's message may quote any part of a secret in the line that it stopped at. */
function shown(message: string, secrets: readonly string[]): string {
  const word = /[\p{L}\p{N}]{3,}/gu;
  const hidden = new Set(secrets.flatMap((secret) => secret.match(word) ?? []));
  return redactSecrets(message).replace(word, (found) => (hidden.has(found) ? mask : found));
}

function shownPlace(place: Place, hasSecret: boolean): Place {
  const { excerpt: _, ...rest } = place;
  return { ...(hasSecret ? rest : place), ...(place.file && { file: redactSecrets(place.file) }) };
}

/** For arguments that cannot mean anything together. */
export const usageError = (message: string, hint?: string): QuadrilleError =>
  new QuadrilleError('usage', message, { kind: 'usage', hint });
