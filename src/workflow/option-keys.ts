import { z } from 'zod';
import type { Option, OptionsOf, Schema } from '../options/schema.js';
import type { Shape } from '../options/value-rules.js';

type KeyOf<Name> = Name extends `${infer First}${infer Rest}`
  ? `${First extends Lowercase<First> ? First : `-${Lowercase<First>}`}${KeyOf<Rest>}`
  : '';

/** A list of one may be written as its item. */
type Written<Value> = Value extends readonly string[] ? string | Value : Value;

type Settings<Options extends Schema> = {
  readonly [Name in keyof Options as KeyOf<Name>]?: Written<OptionsOf<Options>[Name]>;
};

type Keys<Options extends Schema> = {
  [Key in keyof Settings<Options>]-?: z.ZodOptional<z.ZodType<NonNullable<Settings<Options>[Key]>>>;
};

export const text = z.string().min(1);
export const texts = z.union([text, z.array(text).min(1)]);

const keyOf = (name: string): string => name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);

const sentenceOf = ({ help = '' }: Option): string =>
  `${help.charAt(0).toUpperCase()}${help.slice(1).replace(/ \(default: (.*)\)$/, '. Default: $1')}.`;

function typeOf(shape: Shape): z.ZodType {
  switch (shape.kind) {
    case 'text':
      return text;
    case 'texts':
      return texts;
    case 'flag':
      return z.boolean();
    case 'whole':
      return z.int().min(shape.least);
    case 'choice':
      return z.enum(shape.values);
    case 'other':
      throw new TypeError('A workflow has no way to write this kind of option.');
  }
}

/** The keys for these options: their names in kebab case. Each is described by its flag's help, unless it is here. */
export function keysOf<Options extends Schema>(
  schema: Options,
  descriptions: { readonly [Name in keyof Options]?: string } = {},
): Keys<Options> {
  const keys = Object.entries(schema).map(([name, option]) => [
    keyOf(name),
    typeOf(option.rule.shape)
      .optional()
      .describe(descriptions[name] ?? sentenceOf(option)),
  ]);
  return Object.fromEntries(keys);
}

/** What a step's keys give for these options. */
export function optionsIn<Options extends Schema>(
  schema: Options,
  settings: NoInfer<Settings<Options>>,
): OptionsOf<Options> {
  const options = Object.entries(schema).map(([name, { rule }]) => {
    const value = (settings as Record<string, unknown>)[keyOf(name)];
    return [name, rule.shape.kind === 'texts' && typeof value === 'string' ? [value] : value];
  });
  return Object.fromEntries(options);
}
