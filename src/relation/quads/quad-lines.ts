import { extend, pick, project, union } from '../build.js';
import type { Relation } from '../relation.js';
import { column, expr, type Scalar } from '../scalar.js';

/** Quads as the lines that they were read from, on local compute. A line that no step changes is never taken apart. */
export interface QuadLines {
  /** Gives a canonical `line` for each quad. */
  readonly relation: Relation;
  readonly holdsGraphs: boolean;
}

const [line, word, s, p, g] = [column('line'), column('word'), column('s'), column('p'), column('g')];

/** Adds `s`, `p`, `o` and `g` to the columns of `relation`. */
export function splitLines({ relation, holdsGraphs }: QuadLines): Relation {
  // Only a literal holds spaces, and its last word holds a quote.
  const graph = holdsGraphs
    ? expr`CASE WHEN len(${word}) > 4 AND NOT contains(${word}[-2], '"') THEN ${word}[-2] ELSE '' END`
    : "''";
  const object = expr`CASE WHEN len(${word}) = CASE WHEN ${g} = '' THEN 4 ELSE 5 END THEN ${word}[3]
    ELSE substr(${line}, length(${s}) + length(${p}) + 3,
      length(${line}) - length(${s}) - length(${p}) - CASE WHEN ${g} = '' THEN 4 ELSE 5 + length(${g}) END) END`;
  const words = extend(relation, { word: expr`string_split(${line}, ' ')` });
  return extend(extend(words, { s: expr`${word}[1]`, p: expr`${word}[2]`, g: graph }), { o: object });
}

export function joinLines(parts: readonly (QuadLines | undefined)[]): QuadLines | undefined {
  if (parts.length === 0 || !parts.every((part) => part !== undefined)) return undefined;
  return {
    relation: union(parts.map(({ relation }) => pick(relation, ['line']))),
    holdsGraphs: parts.some(({ holdsGraphs }) => holdsGraphs),
  };
}

/** As `relabelled`. */
export function relabelledLines({ relation, holdsGraphs }: QuadLines, scope: Scalar): QuadLines {
  // No IRI holds a space or a quote, so a label is a word before the first quote or after the last.
  const relabel = (text: Scalar): Scalar => expr`replace(' ' || ${text}, ' _:', ' _:' || ${scope})[2:]`;
  const pieces = expr`list_transform(string_split(${line}, '"'), lambda piece, place: CASE
    WHEN place IN (1, len(string_split(${line}, '"'))) THEN ${relabel('piece')} ELSE piece END)`;
  const scoped = expr`CASE WHEN NOT contains(${line}, '_:') THEN ${line} WHEN NOT contains(${line}, '"') THEN ${relabel(line)}
    ELSE array_to_string(${pieces}, '"') END`;
  return { relation: project(relation, { line: scoped }), holdsGraphs };
}
