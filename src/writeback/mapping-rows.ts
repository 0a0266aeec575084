import type { MappingRows, Write } from './write.js';

/** What a target remembers of the jobs that filled it. Each job's rows are under one of its graphs, and go with it. */
export type RowsByGraph = Readonly<Record<string, MappingRows>>;

/** Mappings of several virtual graphs may share a name, so a repeat is numbered. */
export function mappingRows(runs: readonly { readonly mapping: string; readonly rows: number }[]): MappingRows {
  const named = new Map<string, number>();
  for (const { mapping, rows } of runs) {
    let name = mapping;
    for (let repeat = 2; named.has(name); repeat++) name = `${mapping} (${repeat})`;
    named.set(name, rows);
  }
  return Object.fromEntries(named);
}

/** What to remember of a write. `whole` are the graphs that then hold its triples and no others. */
export function rowsToKeep({ graphs, rows = {} }: Write, whole: readonly string[]): RowsByGraph {
  const graph = graphs.find((named) => whole.includes(named)) ?? whole[0];
  return graph === undefined || Object.keys(rows).length === 0 ? {} : { [graph]: rows };
}
