import { describeError } from '../errors/describe-error.js';
import { QuadrilleError } from '../errors/quadrille-error.js';
import type { HomeOption } from '../files/home.js';
import type { ListOptions } from '../options/catalog.js';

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
