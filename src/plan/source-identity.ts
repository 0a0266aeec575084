import type { LogicalSource } from '../mapping/logical-source.js';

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
