import type { LogicalSource } from '../mapping/logical-source.js';
import type { Mapping } from '../mapping/mapping.js';

const sqlToken = /'[^']*'|"[^"]*"|`[^`]*`|--[^\n]*|\/\*.*?(?:\*\/|$)|[\p{L}\p{N}_$]+|\S/gsu;
const sqlComment = /^(?:--|\/\*)/;

/** Equal for logical sources that differ only in the layout and the comments of their SQL. */
export function sourceIdentity(from: LogicalSource): string {
  if (from.kind === 'query') {
    return JSON.stringify((from.sql.match(sqlToken) ?? []).filter((token) => !sqlComment.test(token)));
  }
  if (from.kind === 'table') return JSON.stringify([from.kind, from.name]);
  if (from.kind === 'json') return JSON.stringify([from.kind, from.shape]);
  return JSON.stringify([from.kind, from.path, from.kind === 'jsonPath' ? from.iterator : '']);
}

/** Equal for mappings that take the same rows of a source, whatever they say of them. */
export function rowsIdentity(mappings: readonly Mapping[]): string[] {
  const selections = mappings.map(({ from, steps }) => {
    const choosing = steps.slice(0, steps.findLastIndex(({ kind }) => kind === 'filter') + 1);
    return JSON.stringify([sourceIdentity(from), choosing], (key, value) => (key === 'place' ? undefined : value));
  });
  return [...new Set(selections)].sort();
}
