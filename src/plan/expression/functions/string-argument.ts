import { expr, type Scalar } from '../../../relation/scalar.js';
import type { Scope } from '../../scope.js';
import { asString } from '../lexical-form.js';
import { cases } from '../primitives.js';
import { isPresent, textSql, varying } from '../text.js';
import type { Evaluated, Fault, TermType, Text, Value, Variant } from '../value.js';
import { only, variantWhere } from '../variants.js';
import type { Call } from './sparql-function.js';

/** A literal of any datatype, by its lexical form. */
export interface StringArgument extends Evaluated {
  readonly string: Variant;
  /** Empty for none. */
  readonly language: Text;
  readonly column?: string;
}

const misfits: Partial<Record<TermType['kind'], string>> = {
  iri: 'an IRI',
  blank: 'a blank node',
  tagged: 'a string with a language',
};

/** Keeps the variants of these kinds, and makes faults of the others. */
export function ofKinds(kinds: readonly TermType['kind'][], value: Value, needs: string, { name, scope }: Call): Value {
  const { variants, faults, column } = value;
  const errors = variants
    .filter(({ type }) => !kinds.includes(type.kind))
    .map(({ type, text }): Fault => {
      const advice = type.kind === 'blank' ? '' : ': use STR';
      const reason = `is ${misfits[type.kind] ?? 'a literal'}, and ${name} needs ${needs}${type.kind in misfits ? advice : ''}`;
      return { when: isPresent(text), value: textSql(text, scope.dialect), column, reason };
    });
  return { variants: variants.filter(({ type }) => kinds.includes(type.kind)), faults: [...faults, ...errors], column };
}

export const literals = (value: Value, call: Call): Value =>
  ofKinds(['literal', 'typed', 'tagged'], value, 'a literal', call);

function argumentOf(value: Value, call: Call): StringArgument {
  const string = asString(value, call);
  const { faults, column } = value;
  return {
    string,
    sql: textSql(string.text, call.scope.dialect),
    language: languageOf(value, call.scope),
    faults,
    column,
  };
}

export const stringArgument = (value: Value, call: Call): StringArgument => argumentOf(literals(value, call), call);

/** Where SPARQL asks for a simple literal. */
export const plainArgument = (value: Value, call: Call): StringArgument =>
  argumentOf(ofKinds(['literal', 'typed'], value, 'a plain string', call), call);

function languageOf({ variants }: Value, scope: Scope): Text {
  const languages = variants.map(({ type }) => (type.kind === 'tagged' ? type.language : ''));
  const [first = ''] = languages;
  if (languages.every((language) => language === first)) return first;
  const branches = variants.map(
    ({ text }, at) => [isPresent(text), textSql(languages[at] ?? '', scope.dialect)] as const,
  );
  return varying(scope.define(cases(branches)));
}

export const languageSql = ({ language }: Pick<StringArgument, 'language'>, { dialect }: Scope): Scalar =>
  textSql(language, dialect);

/** A string with this language, in the rows where that is not empty. */
export function inLanguage(string: Variant, language: Text, scope: Scope): Value {
  if (language === '') return only(string);
  const tagged: Variant = { ...string, type: { kind: 'tagged', language } };
  if (typeof language === 'string') return only(tagged);
  const isPlain = expr`${languageSql({ language }, scope)} = ''`;
  return {
    variants: [variantWhere(isPlain, string, scope), variantWhere(expr`NOT ${isPlain}`, tagged, scope)],
    faults: [],
  };
}
