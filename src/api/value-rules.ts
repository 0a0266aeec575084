// Not zod, since loading it would add a twentieth of a second to every command.

export interface ValueRule<Value> {
  /** Ends the sentence "It must be ...". */
  readonly wanted: string;
  readonly accepts: (value: unknown) => value is Value;
}

const rule = <Value>(wanted: string, accepts: (value: unknown) => boolean): ValueRule<Value> => ({
  wanted,
  accepts: accepts as ValueRule<Value>['accepts'],
});

/** Not a list, a Map or a promise, whose contents are not its keys. */
export const isRecord = (value: unknown): value is Readonly<Record<string, unknown>> =>
  Object.prototype.toString.call(value) === '[object Object]';

export const text = rule<string>('of the type string', (value) => typeof value === 'string');

export const nonBlank = rule<string>(
  'a text that is not blank',
  (value) => typeof value === 'string' && value.trim() !== '',
);

export const flag = rule<boolean>('of the type boolean', (value) => typeof value === 'boolean');

export const callback = rule<(value: unknown) => void>('a function', (value) => typeof value === 'function');

/** By its shape, since it may come from another realm. */
export const signal = rule<AbortSignal>(
  'an AbortSignal',
  (value) => typeof (value as Partial<AbortSignal> | null)?.throwIfAborted === 'function',
);

export const texts = rule<readonly string[]>(
  'a list of strings',
  (value) => Array.isArray(value) && value.every(text.accepts),
);

export const textsByName = rule<Readonly<Record<string, string>>>(
  'an object of strings',
  (value) => isRecord(value) && Object.values(value).every(text.accepts),
);

export const positive = rule<number>('a number above 0', (value) => Number.isFinite(value) && Number(value) > 0);

export const wholeFrom = (least: number): ValueRule<number> =>
  rule(`a whole number from ${least}`, (value) => Number.isSafeInteger(value) && Number(value) >= least);

export const oneOf = <const Value extends string>(values: readonly Value[]): ValueRule<Value> =>
  rule(`one of ${values.join(', ')}`, (value) => values.includes(value as Value));

export const either = <Left, Right>(left: ValueRule<Left>, right: ValueRule<Right>): ValueRule<Left | Right> =>
  rule(`${left.wanted}, or ${right.wanted}`, (value) => left.accepts(value) || right.accepts(value));

export function required<Value>(inner: ValueRule<Value>): ValueRule<Value> & { readonly isRequired: true } {
  return { ...inner, isRequired: true };
}
