/** A value of a row, as each contender's language spells it. */
export interface Computed {
  readonly sparql: string;
  /** For the floor, and for Morph-KGC's views. */
  readonly sql: string;
  readonly polars: string;
}

/** `http://example.com/{path}/{column}`. */
export interface Node {
  readonly path: string;
  readonly column: string;
}

export type Datatype = 'integer' | 'decimal' | 'double' | 'boolean' | 'date' | 'dateTime';

export interface Property {
  /** Names the predicate too. */
  readonly column: string;
  readonly datatype?: Datatype;
  /** Makes it a link. */
  readonly path?: string;
}

export interface Entity extends Node {
  readonly className: string;
  readonly properties: readonly Property[];
  /** Whether its rows repeat. */
  readonly repeats?: boolean;
}

/** One description, from which every contender's mapping is written, so that all make the same graph. */
export interface Workload {
  readonly rows: number;
  /** SQL over the row number `i`. */
  readonly columns: Readonly<Record<string, string>>;
  readonly computed?: Readonly<Record<string, Computed>>;
  readonly entities: readonly Entity[];
  readonly hasLineBreaksInCells?: boolean;
}

export const base = 'http://example.com/';
