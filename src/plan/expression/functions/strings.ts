import { allOf } from '../../../relation/conditions.js';
import { expr, type Scalar } from '../../../relation/scalar.js';
import { castAdvice, operandsOf, typeError } from '../operands.js';
import { cases, type Primitives, primitives, when } from '../primitives.js';
import { joinStrings } from '../template-value.js';
import { varying } from '../text.js';
import type { Evaluated, Text, Value } from '../value.js';
import { integerVariant, only, stringVariant, withFaults } from '../variants.js';
import { isNegative } from '../xsd/decimals.js';
import { lowerCase, upperCase } from './letter-case.js';
import { truthValue } from './logic.js';
import type { Call, FunctionTable, SparqlFunction } from './sparql-function.js';
import { inLanguage, languageSql, plainArgument, type StringArgument, stringArgument } from './string-argument.js';

/** A part of the argument, or the argument in another case. It has the same language, and no new quotes. */
export function derivedString(
  sql: Scalar,
  from: StringArgument,
  { scope }: Call,
  language: Text = from.language,
): Value {
  return withFaults(
    inLanguage(stringVariant(varying(scope.define(sql)), from.string.needsNoEscape), language, scope),
    from,
  );
}

const mapping =
  (change: (text: Scalar, ops: Primitives) => Scalar): SparqlFunction =>
  (call, value) => {
    const argument = stringArgument(value, call);
    return derivedString(change(argument.sql, primitives(call.scope.dialect)), argument, call);
  };

/** The second string is NULL, and at fault, where it has a language that the first has not (SPARQL 1.1, 17.4.3.1.2). */
function compatible(call: Call, left: Value, right: Value): [StringArgument, Evaluated] {
  const { scope, name } = call;
  const [text, part] = [stringArgument(left, call), stringArgument(right, call)];
  if (part.language === '' || part.language === text.language) return [text, part];
  const fits = expr`${languageSql(part, scope)} IN ('', ${languageSql(text, scope)})`;
  const fault = {
    when: expr`NOT ${fits} AND ${text.sql} IS NOT NULL AND ${part.sql} IS NOT NULL`,
    value: part.sql,
    column: part.column,
    reason: `has another language than the string in which ${name} looks for it`,
  };
  return [text, { sql: scope.define(when(fits, part.sql)), faults: [...part.faults, fault] }];
}

const testing =
  (test: (text: Scalar, part: Scalar, ops: Primitives) => Scalar): SparqlFunction =>
  (call, left, right) => {
    const [text, part] = compatible(call, left, right);
    const sql = test(text.sql, part.sql, primitives(call.scope.dialect));
    return truthValue({ sql, faults: [...text.faults, ...part.faults] }, call);
  };

/** Without a match, the result is an empty string with no language. */
const cutting =
  (cut: (text: Scalar, at: Scalar, part: Scalar) => Scalar): SparqlFunction =>
  (call, left, right) => {
    const { scope } = call;
    const [text, part] = compatible(call, left, right);
    const at = scope.define(expr`CAST(instr(${text.sql}, ${part.sql}) AS INT)`);
    const ifFound = (sql: Scalar): Scalar =>
      cases([
        [expr`${at} > 0`, sql],
        [expr`${at} = 0`, "''"],
      ]);
    const language = text.language && varying(scope.define(ifFound(languageSql(text, scope))));
    return withFaults(derivedString(ifFound(cut(text.sql, at, part.sql)), text, call, language), part);
  };

const farthest = 1_000_000_000;

/** A position or a length as an INT. Beyond any string's length, its size does not matter. */
function position(value: Value, call: Call): Evaluated & { readonly constant?: number } {
  const operands = operandsOf(value, call.scope);
  const integers = operands.filter(({ family }) => family === 'integer');
  const errors = operands
    .filter(({ family }) => family !== 'integer')
    .map((operand) => typeError(operand, `and ${call.name} needs an integer${castAdvice(operand, 'integer')}`));
  const faults = [value, ...errors].flatMap((each) => each.faults);
  const text = integers[0]?.text;
  if (typeof text === 'string' && Math.abs(Number(text)) < farthest)
    return { sql: `(${text})`, constant: Number(text), faults };
  const clamped = integers.map(({ sql }) =>
    cases([
      [expr`length(${sql}) <= 9`, expr`try_cast(${sql} AS INT)`],
      [isNegative(sql), `-${farthest}`],
      [expr`${sql} IS NOT NULL`, `${farthest}`],
    ]),
  );
  return { sql: call.scope.define(expr`coalesce(${[...clamped, 'CAST(NULL AS INT)']})`), faults };
}

/** Positions before the first count towards the length, where SQL would count them from the end. */
function substring(call: Call, value: Value, from: Value, count?: Value): Value {
  const text = stringArgument(value, call);
  const [start, length] = [position(from, call), count && position(count, call)];
  const atLeast = (least: number, sql: Scalar): Scalar => when(expr`${sql} < ${least}`, String(least), sql);
  const isPlain = (start.constant ?? 0) >= 1 && (!length || (length.constant ?? -1) >= 0);
  const first = isPlain ? start.sql : atLeast(1, start.sql);
  const taken =
    length && (isPlain ? length.sql : atLeast(0, expr`CAST(${start.sql} AS BIGINT) + ${length.sql} - ${first}`));
  const sql = expr`substr(${text.sql}, ${first}${taken ? expr`, CAST(${taken} AS INT)` : ''})`;
  return withFaults(derivedString(sql, text, call), start, ...(length ? [length] : []));
}

/** The result has a language only where every part has the same one. */
function concatenate(call: Call, ...values: Value[]): Value {
  const { scope } = call;
  const parts = values.map((value) => stringArgument(value, call));
  const languages = [...new Set(parts.map(({ language }) => language))];
  const [first = '', ...others] = languages.map((language) => languageSql({ language }, scope));
  const shared = (): Text =>
    varying(scope.define(when(allOf(others.map((other) => expr`${other} = ${first}`)), first, "''")));
  const language = languages.includes('') ? '' : others.length === 0 ? (languages[0] ?? '') : shared();
  return withFaults(
    inLanguage(
      joinStrings(
        parts.map(({ string }) => string),
        scope,
      ),
      language,
      scope,
    ),
    ...parts,
  );
}

export const stringFunctions: FunctionTable = {
  CONCAT: concatenate,
  SUBSTR: substring,
  UCASE: mapping(upperCase),
  LCASE: mapping(lowerCase),
  CONTAINS: testing((text, part) => expr`contains(${text}, ${part})`),
  STRSTARTS: testing((text, part, ops) => ops.startsWith(text, part)),
  STRENDS: testing((text, part, ops) => ops.endsWith(text, part)),
  STRBEFORE: cutting((text, at) => expr`substr(${text}, 1, ${at} - 1)`),
  STRAFTER: cutting((text, at, part) => expr`substr(${text}, ${at} + length(${part}))`),
  STRLEN: (call, value) => {
    const { sql, faults } = stringArgument(value, call);
    return only(integerVariant(expr`CAST(length(${sql}) AS BIGINT)`, 10, call.scope), faults);
  },
  ENCODE_FOR_URI: (call, value) => {
    const { sql, faults } = stringArgument(value, call);
    return only(
      stringVariant(varying(call.scope.define(primitives(call.scope.dialect).percentEncode(sql))), true),
      faults,
    );
  },
  LANGMATCHES: (call, left, right) => {
    const [tag, range] = [plainArgument(left, call), plainArgument(right, call)];
    const isWithin = primitives(call.scope.dialect).startsWith(
      expr`lower(${tag.sql}) || '-'`,
      expr`lower(${range.sql}) || '-'`,
    );
    const sql = when(expr`${range.sql} = '*'`, expr`${tag.sql} <> ''`, isWithin);
    return truthValue({ sql, faults: [...tag.faults, ...range.faults] }, call);
  },
};
