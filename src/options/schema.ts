import type { ValueRule } from './value-rules.js';

/** How a flag's text gives the value, where the rule's shape does not tell. */
export type Notation = 'count' | 'size' | 'time' | 'names' | 'textFile' | 'prefixFile';

export interface Wording {
  /** As help shows it: `-g, --named-graph <iri>`. Without one, only the library takes the option. */
  readonly flag?: string;
  readonly help?: string;
}

interface Extras {
  readonly notation?: Notation;
  readonly isRequired?: true;
  /** Its name as a hint to the proxy. Without one, a caller of the proxy cannot set it. */
  readonly pragma?: string;
}

export interface Option<Value = unknown> extends Wording, Extras {
  readonly rule: ValueRule<Value>;
}

/** Options by their names in the library, in the order of help. A name's doc comment reaches the public types. */
export type Schema = Readonly<Record<string, Option>>;

/** Declaration files drop the comments of a group from another file, so a public type first extends that group's own type. */
export type OptionsOf<Options extends Schema> = {
  readonly [Name in keyof Options]?: Options[Name] extends Option<infer Value> ? Value : never;
};

export function option<Value>(rule: ValueRule<Value>, flag?: string, help?: string, extras?: Extras): Option<Value> {
  return { rule, flag, help, ...extras };
}

/** For a command whose help has its own words for options that it shares. */
export function reworded<Options extends Schema>(
  schema: Options,
  wordings: { readonly [Name in keyof Options]?: Wording },
): Options {
  return Object.fromEntries(
    Object.entries(schema).map(([name, one]) => [name, { ...one, ...wordings[name] }]),
  ) as Options;
}

export const noFlag: Wording = { flag: undefined };

/** Only what `schema` names: the rest of `options` may hold a login. */
export function pickOptions<Options extends Schema>(schema: Options, options: OptionsOf<Options>): OptionsOf<Options> {
  return Object.fromEntries(Object.keys(schema).map((name) => [name, options[name]])) as OptionsOf<Options>;
}

/** An option as messages name it, which is by its flag. */
export const flagOf = (one: Option | undefined): string => /--[\w-]+/.exec(one?.flag ?? '')?.[0] ?? '';
