// Not zod, since loading it would add a twentieth of a second to every command.

/** What a flag's parser and a workflow's key are made from. */
export type Shape =
  | { readonly kind: 'text' | 'texts' | 'flag' | 'other' }
  | { readonly kind: 'whole'; readonly least: number }
  | { readonly kind: 'choice'; readonly values: readonly string[] };

export interface ValueRule<Value> {
  /** Ends the sentence "It must be ...". */
  readonly wanted: string;
  readonly accepts: (value: unknown) => value is Value;
  readonly shape: Shape;
}

function rule<Value>(
  wanted: string,
  accepts: (value: unknown) => boolean,
  shape: Shape = { kind: 'other' },
): ValueRule<Value> {
  return { wanted, accepts: accepts as ValueRule<Value>['accepts'], shape };
}

/** Not a list, a Map or a promise, whose contents are not its keys. */
export const isRecord = (value: unknown): value is Readonly<Record<string, unknown>> =>
  Object.prototype.toString.call(value) === '[object Object]';

export const isText = (value: unknown): value is string => typeof value === 'string';

export const text = rule<string>('of the type string', isText, { kind: 'text' });

export const nonBlank = rule<string>(
  'a text that is not blank',
  (value) => isText(value) && value.trim() !== '',
  text.shape,
);

export const flag = rule<boolean>('of the type boolean', (value) => typeof value === 'boolean', { kind: 'flag' });

export const callback = <Argument>(): ValueRule<(value: Argument) => void> =>
  rule('a function', (value) => typeof value === 'function');

/** By its shape, since it may come from another realm. */
export const signal = rule<AbortSignal>(
  'an AbortSignal',
  (value) => typeof (value as Partial<AbortSignal> | null)?.throwIfAborted === 'function',
);

export const texts = rule<readonly string[]>(
  'a list of strings',
  (value) => Array.isArray(value) && value.every(isText),
  { kind: 'texts' },
);

export const textsByName = rule<Readonly<Record<string, string>>>(
  'an object of strings',
  (value) => isRecord(value) && Object.values(value).every(isText),
);

export const positive = rule<number>('a number above 0', (value) => Number.isFinite(value) && Number(value) > 0);

export const wholeFrom = (least: number): ValueRule<number> =>
  rule(`a whole number from ${least}`, (value) => Number.isSafeInteger(value) && Number(value) >= least, {
    kind: 'whole',
    least,
  });

export const oneOf = <const Value extends string>(values: readonly Value[]): ValueRule<Value> =>
  rule(`one of ${values.join(', ')}`, (value) => values.includes(value as Value), { kind: 'choice', values });

export const either = <Left, Right>(left: ValueRule<Left>, right: ValueRule<Right>): ValueRule<Left | Right> =>
  rule(`${left.wanted}, or ${right.wanted}`, (value) => left.accepts(value) || right.accepts(value));
