import type { Dialect, Sql } from '../sql/dialect.js';
import type { TextRow } from '../sql/engine.js';
import { distinctQuads, noQuads } from '../sql/quad-selects.js';

/** The quads between two steps. Nothing is computed until a step holds them or a target takes them. */
export interface Flow {
  /** As in `Quads`, but a quad may repeat. */
  readonly select: Sql;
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

/** Each branch repeats the SQL of its input, which would double with every pair of braces. */
const longestReused = 2000;

export const emptyFlow: Flow = { select: noQuads, isSet: true, isHeld: true };

export async function held(flow: Flow, workspace: Workspace): Promise<Flow> {
  if (flow.isHeld && flow.select.length <= longestReused) return flow;
  return { ...flow, select: `SELECT s, p, o, g FROM ${await workspace.hold(flow.select)} AS held`, isHeld: true };
}

export const unique = (flow: Flow): Flow => (flow.isSet ? flow : { select: distinctQuads(flow.select), isSet: true });
