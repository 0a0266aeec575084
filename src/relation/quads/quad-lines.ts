import { unionAll } from '../conditions.js';
import type { Sql } from '../dialect.js';

/** Quads as the lines that they were read from, on local compute. A line that no step changes is never taken apart. */
export interface QuadLines {
  /** Gives a canonical `line` for each quad. */
  readonly select: Sql;
  readonly holdsGraphs: boolean;
}

/** Adds `s`, `p`, `o` and `g` to the columns of `select`. */
export function splitLines({ select, holdsGraphs }: QuadLines): Sql {
  // Only a literal holds spaces, and its last word holds a quote.
  const graph = holdsGraphs
    ? `CASE WHEN len(word) > 4 AND NOT contains(word[-2], '"') THEN word[-2] ELSE '' END`
    : "''";
  const object = `CASE WHEN len(word) = CASE WHEN g = '' THEN 4 ELSE 5 END THEN word[3]
    ELSE substr(line, length(s) + length(p) + 3, length(line) - length(s) - length(p) - CASE WHEN g = '' THEN 4 ELSE 5 + length(g) END) END`;
  return `SELECT *, ${object} AS o FROM (SELECT *, word[1] AS s, word[2] AS p, ${graph} AS g
    FROM (SELECT *, string_split(line, ' ') AS word FROM (${select})))`;
}

export function joinLines(parts: readonly (QuadLines | undefined)[]): QuadLines | undefined {
  if (parts.length === 0 || !parts.every((part) => part !== undefined)) return undefined;
  return {
    select: unionAll(parts.map(({ select }) => `SELECT line FROM (${select})`)),
    holdsGraphs: parts.some(({ holdsGraphs }) => holdsGraphs),
  };
}

/** As `relabelled`. */
export function relabelledLines({ select, holdsGraphs }: QuadLines, scope: Sql): QuadLines {
  // No IRI holds a space or a quote, so a label is a word before the first quote or after the last.
  const relabel = (text: Sql): Sql => `replace(' ' || ${text}, ' _:', ' _:' || ${scope})[2:]`;
  const pieces = `list_transform(string_split(line, '"'), lambda piece, place: CASE
    WHEN place IN (1, len(string_split(line, '"'))) THEN ${relabel('piece')} ELSE piece END)`;
  const line = `CASE WHEN NOT contains(line, '_:') THEN line WHEN NOT contains(line, '"') THEN ${relabel('line')}
    ELSE array_to_string(${pieces}, '"') END`;
  return { select: `SELECT ${line} AS line FROM (${select})`, holdsGraphs };
}
