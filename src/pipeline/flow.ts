import { distinct, pick, scan } from '../relation/build.js';
import type { Dialect, Sql } from '../relation/dialect.js';
import { type QuadLines, splitLines } from '../relation/quads/quad-lines.js';
import { distinctQuads, noQuads, scanQuads } from '../relation/quads/quad-selects.js';
import { quadColumns } from '../relation/quads/quads.js';
import type { Relation } from '../relation/relation.js';
import type { TextRow } from '../relation/text-row.js';
import type { Query } from '../relation/to-sql.js';
import { toSql } from '../relation/to-sql.js';

/** The quads between two steps. Nothing is computed until a step holds them or a target takes them. */
export interface Flow {
  /** As in `Quads`, but a quad may repeat. */
  readonly relation: Relation;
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
  query(rows: Query): Promise<TextRow[]>;
  /** Evaluates `rows` once, to disk. */
  hold(rows: Relation): Promise<Relation>;
  /** As `hold`, for steps that still write SQL. Gives a FROM item that takes an alias. */
  holdSelect(select: Sql): Promise<Sql>;
}

export interface Notices {
  /** Tells the user, once however often the steps run. */
  notice(message: string): void;
}

/** Each branch repeats the SQL of its input, which would double with every pair of braces. */
const longestReused = 2000;

export const emptyFlow: Flow = { relation: noQuads, isSet: true, isHeld: true };

export async function held(flow: Flow, workspace: Workspace): Promise<Flow> {
  if (flow.isHeld && selectOf(flow, workspace).length <= longestReused) return flow;
  return { relation: await workspace.hold(flow.relation), isSet: flow.isSet, isHeld: true };
}

export function unique(flow: Flow): Flow {
  if (flow.isSet) return flow;
  if (!flow.lines) return { relation: distinctQuads(flow.relation), isSet: true };
  return setOfLines({ ...flow.lines, relation: distinct(pick(flow.lines.relation, ['line'])) });
}

export const setOfLines = (lines: QuadLines): Flow => ({
  relation: pick(splitLines(lines), quadColumns),
  lines,
  isSet: true,
});

/** The quads that pass a test. `keeping` gives the SELECT of `columns` from those rows of `quads` that do. */
export function kept(
  { relation, lines, isSet }: Flow,
  keeping: (columns: Sql, quads: Sql) => Sql,
  dialect: Dialect,
): Flow {
  const keptLines = (all: QuadLines): Sql => keeping('line', toSql(splitLines(all), dialect));
  return {
    relation: quadsFrom(keeping('s, p, o, g', toSql(relation, dialect))),
    lines: lines && { ...lines, relation: scan({ kind: 'select', select: keptLines(lines) }, ['line']) },
    isSet,
  };
}

/** For steps that still write SQL. */
export const selectOf = ({ relation }: Flow, { dialect }: Pick<Workspace, 'dialect'>): Sql => toSql(relation, dialect);
export const quadsFrom = (select: Sql): Relation => scanQuads({ kind: 'select', select });
