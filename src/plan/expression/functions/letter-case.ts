import type { DialectName, Sql } from '../../../relation/dialect.js';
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

function completedUpper(text: Sql, ops: Primitives): Sql {
  const letters = expandingLetters();
  const capitals = ops.split(ops.text(letters.map((letter) => letter.toUpperCase()).join(' ')), ' ');
  const common = `replace(${text}, 'ß', 'SS')`;
  const expanded = ops.map(
    ops.characters(common),
    (letter) => `coalesce(${capitals}[instr('${letters.join('')}', ${letter})], ${letter})`,
  );
  return `upper(${cases(
    [
      [ops.isAscii(text), text],
      [ops.finds(text, `[${letters.join('')}]`), ops.joinList(expanded, "''")],
    ],
    common,
  )})`;
}

function completedLower(text: Sql, ops: Primitives): Sql {
  const [cased, ignorable] = ['\\p{Lu}\\p{Ll}\\p{Lt}', "\\p{Mn}'.:"];
  const finalSigma = `([${cased}][${ignorable}]*)Σ([${ignorable}]*(?:[^${cased}${ignorable}]|\\z))`;
  const sigmas = when(`contains(${text}, 'Σ')`, ops.replaceAll(text, finalSigma, '$1ς$2'), text);
  return `lower(${when(ops.isAscii(text), text, `replace(${sigmas}, 'İ', 'i\u0307')`)})`;
}

const fullMappings: Record<DialectName, Record<'upper' | 'lower', (text: Sql, ops: Primitives) => Sql>> = {
  duckdb: { upper: completedUpper, lower: completedLower },
  spark: { upper: (text) => `upper(${text})`, lower: (text) => `lower(${text})` },
};

export const upperCase = (text: Sql, ops: Primitives): Sql => ops.pick(fullMappings).upper(text, ops);

export const lowerCase = (text: Sql, ops: Primitives): Sql => ops.pick(fullMappings).lower(text, ops);
