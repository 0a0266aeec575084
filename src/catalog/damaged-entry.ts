import { describeError } from '../errors/describe-error.js';
import { QuadrilleError } from '../errors/quadrille-error.js';
import type { HomeOption } from '../files/home.js';

export interface ListOptions extends HomeOption {
  /** Told of each entry that is left out since it cannot be read. Default: a process warning. */
  readonly onDamaged?: (error: QuadrilleError) => void;
}

/** For a list that a user sees, from which nothing may be missing unsaid. */
export const warning = ({ home, onDamaged }: ListOptions): Required<Pick<ListOptions, 'onDamaged'>> & HomeOption => ({
  home,
  onDamaged: onDamaged ?? ((error) => process.emitWarning(describeError(error))),
});

/** `which` is its name in quotes, or its number. Nothing else is quoted, since an entry may hold a password. */
export const damagedEntry = (file: string, noun: string, which: string): QuadrilleError =>
  new QuadrilleError('damaged-entry', `The entry of ${noun} ${which} is damaged.`, {
    place: { file },
    hint: 'Mend it in that file, or delete it there and register it again.',
  });

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const isText = (value: unknown): value is string => typeof value === 'string';

export const isTextsByName = (value: unknown): boolean => isRecord(value) && Object.values(value).every(isText);
