import type { DialectName } from '../../../relation/dialect.js';
import { expr, type Scalar } from '../../../relation/scalar.js';
import { cases, type Primitives, when } from '../primitives.js';

// XPath and Spark use Unicode's full case mapping. DuckDB maps one character to one, so the rest is added here.

const expanding = [
  [0x149, 0x1f0],
  [0x390, 0x3b0],
  [0x587, 0x587],
  [0x1e96, 0x1ffc],
  [0xfb00, 0xfb17],
] as const;

const expandingLetters = (): string[] =>
  expanding
    .flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, at) => String.fromCodePoint(first + at)))
    .filter((letter) => letter.toUpperCase().length > 1);

function completedUpper(text: Scalar, ops: Primitives): Scalar {
  const letters = expandingLetters();
  const capitals = ops.split(ops.text(letters.map((letter) => letter.toUpperCase()).join(' ')), ' ');
  const common = expr`replace(${text}, 'ß', 'SS')`;
  const expanded = ops.map(
    ops.characters(common),
    (letter) => expr`coalesce(${capitals}[instr('${letters.join('')}', ${letter})], ${letter})`,
  );
  return expr`upper(${cases(
    [
      [ops.isAscii(text), text],
      [ops.finds(text, `[${letters.join('')}]`), ops.joinList(expanded, "''")],
    ],
    common,
  )})`;
}

function completedLower(text: Scalar, ops: Primitives): Scalar {
  const [cased, ignorable] = ['\\p{Lu}\\p{Ll}\\p{Lt}', "\\p{Mn}'.:"];
  const finalSigma = `([${cased}][${ignorable}]*)Σ([${ignorable}]*(?:[^${cased}${ignorable}]|\\z))`;
  const sigmas = when(expr`contains(${text}, 'Σ')`, ops.replaceAll(text, finalSigma, '$1ς$2'), text);
  return expr`lower(${when(ops.isAscii(text), text, expr`replace(${sigmas}, 'İ', 'i\u0307')`)})`;
}

const fullMappings: Record<DialectName, Record<'upper' | 'lower', (text: Scalar, ops: Primitives) => Scalar>> = {
  duckdb: { upper: completedUpper, lower: completedLower },
  spark: { upper: (text) => expr`upper(${text})`, lower: (text) => expr`lower(${text})` },
};

export const upperCase = (text: Scalar, ops: Primitives): Scalar => ops.pick(fullMappings).upper(text, ops);

export const lowerCase = (text: Scalar, ops: Primitives): Scalar => ops.pick(fullMappings).lower(text, ops);
