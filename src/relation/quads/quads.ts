import type { Sql } from '../dialect.js';
import type { QuadLines } from './quad-lines.js';
import type { Declaration } from './turtle-terms.js';

/** The `g` of a quad in the default graph. It is not NULL, so quads compare with `=`. */
export const defaultGraph = '';

/** Quads that an engine can select. */
export interface Quads {
  /** Gives `s`, `p`, `o` and `g`: canonical N-Triples terms (see `termText`), never NULL. */
  readonly select: Sql;
  /** The same quads as N-Quads, where that is faster: one column, `lines`, with no line feed at its end. */
  readonly lines?: Sql;
  /** The same quads as phrases of Turtle, in DuckDB: `g`, `s`, a `verb` and the `rest`. With no verb, the rest has its own. */
  readonly turtle?: (declared: readonly Declaration[]) => Sql;
  /** The same quads, where they are as they were read from files. */
  readonly asRead?: QuadLines;
  /** The same quads, split by mapping, for platforms that show a run for each. */
  readonly parts?: readonly { readonly mapping: string; readonly select: Sql }[];
  /** Where it is known without a pass over them. */
  readonly summary?: QuadSummary;
}

export interface QuadSummary {
  readonly quads: number;
  /** How many have a blank node. */
  readonly blankQuads: number;
  /** The size of each graph that is not empty, by its `g`. */
  readonly graphs: Readonly<Record<string, number>>;
}

/** Whether a quad has a blank node. */
export const hasBlankNode: Sql = `(${['s', 'o', 'g'].map((term) => `substr(${term}, 1, 1) = '_'`).join(' OR ')})`;

/** A quad as a line of N-Triples, and of N-Quads. */
export const tripleLine: Sql = "concat(s, ' ', p, ' ', o, ' .')";
export const quadLine: Sql = "concat(s, ' ', p, ' ', o, CASE WHEN g = '' THEN '' ELSE ' ' END, g, ' .')";
