import type { Dialect, Sql } from '../relation/dialect.js';
import { type QuadLines, splitLines } from '../relation/quads/quad-lines.js';
import { distinctQuads, noQuads } from '../relation/quads/quad-selects.js';
import type { TextRow } from '../relation/text-row.js';

/** The quads between two steps. Nothing is computed until a step holds them or a target takes them. */
export interface Flow {
  /** As in `Quads`, but a quad may repeat. */
  readonly select: Sql;
  /** The same quads, while they are as they were read. */
  readonly lines?: QuadLines;
  readonly isSet?: boolean;
  /** Reading it again is cheap, and gives the same quads. */
  readonly isHeld?: boolean;
}

/** All that a step may ask of an engine. */
export interface Workspace {
  readonly dialect: Dialect;
  /** For small results. */
  query(select: Sql): Promise<TextRow[]>;
  /** Evaluates `select` once, to disk. Gives a FROM item that takes an alias. */
  hold(select: Sql): Promise<Sql>;
}

export interface Notices {
  /** Tells the user, once however often the steps run. */
  notice(message: string): void;
}

/** Each branch repeats the SQL of its input, which would double with every pair of braces. */
const longestReused = 2000;

export const emptyFlow: Flow = { select: noQuads, isSet: true, isHeld: true };

export async function held(flow: Flow, workspace: Workspace): Promise<Flow> {
  if (flow.isHeld && flow.select.length <= longestReused) return flow;
  const select = `SELECT s, p, o, g FROM ${await workspace.hold(flow.select)} AS held`;
  return { select, isSet: flow.isSet, isHeld: true };
}

export function unique(flow: Flow): Flow {
  if (flow.isSet) return flow;
  if (!flow.lines) return { select: distinctQuads(flow.select), isSet: true };
  return setOfLines({ ...flow.lines, select: `SELECT DISTINCT line FROM (${flow.lines.select})` });
}

export const setOfLines = (lines: QuadLines): Flow => ({
  select: `SELECT s, p, o, g FROM (${splitLines(lines)})`,
  lines,
  isSet: true,
});

/** The quads that pass a test. `keeping` gives the SELECT of `columns` from those rows of `quads` that do. */
export function kept({ select, lines, isSet }: Flow, keeping: (columns: Sql, quads: Sql) => Sql): Flow {
  return {
    select: keeping('s, p, o, g', select),
    lines: lines && { ...lines, select: keeping('line', splitLines(lines)) },
    isSet,
  };
}
