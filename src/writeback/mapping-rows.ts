import type { MappingYield, Write } from './write.js';

/** What is remembered of a job: the rows of each mapping, by its `id`. */
export type MappingRows = Readonly<Record<string, number>>;

/** What a target remembers of the jobs that filled it. Each job's rows are under one of its graphs, and go with it. */
export type RowsByGraph = Readonly<Record<string, MappingRows>>;

export const mappingRows = (yields: readonly MappingYield[] = []): MappingRows =>
  Object.fromEntries(yields.map(({ id, rows }) => [id, rows]));

/** For a write that joins several virtual graphs, whose mappings may share names. */
export const yieldsOf = (part: string, yields: readonly MappingYield[] = []): MappingYield[] =>
  yields.map(({ id, name, rows }) => ({ id: `${part} ${id}`, name: `${name} of ${part}`, rows }));

/** What to remember of a write. `whole` are the graphs that then hold its triples and no others. */
export function rowsToKeep({ graphs, yields = [] }: Write, whole: readonly string[]): RowsByGraph {
  const graph = graphs.find((named) => whole.includes(named)) ?? whole[0];
  return graph === undefined || yields.length === 0 ? {} : { [graph]: mappingRows(yields) };
}
