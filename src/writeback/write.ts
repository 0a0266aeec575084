/** How many rows each mapping of a job gave, by its name. */
export type MappingRows = Readonly<Record<string, number>>;

/** How quads join a target. */
export interface Write {
  readonly mode: 'add' | 'replace';
  /** What a replace may clear, as `g` terms: `-g` or the default graph, and the mapping's constant graphs. */
  readonly graphs: readonly string[];
  /** Equal for jobs of one mapping and graph, so a replace can also clear the graphs that its last job wrote. */
  readonly owner: string;
  readonly allowShrink: boolean;
  /** Kept by the target, so that the next replace can tell if a mapping has run dry. */
  readonly rows?: MappingRows;
}
