import type { Sql } from '../../relation/scalar.js';

// These read SQL loosely and err on one side: a query that they cannot vouch for is read in one piece, with no key.

const name = /(?:[\p{L}\d_$]+|"(?:[^"]|"")+"|`(?:[^`]|``)+`)/u.source;
const plainList = /[\p{L}\d_$"`.,*\s]+?/u.source;
const plainSelect = new RegExp(
  `^SELECT ${plainList} FROM (${name}(?:\\.${name}){0,2})(?: (?:AS )?${name})?(?<rest> (?:WHERE|ORDER BY) .*)?$`,
  'iu',
);
const combinesRows = /\b(?:UNION|INTERSECT|EXCEPT|GROUP|ROLLUP)\b|\bORDER BY .*\(/i;
const unrepeatable =
  /\b(?:LIMIT|OFFSET|FETCH|TABLESAMPLE|OVER|DISTINCT\s+ON|CURRENT_(?:DATE|TIME\w*)|LOCALTIME\w*)\b|:=|\b(?:RAND(?:OM)?|NOW|\w*UUID\w*|\w+_TIMESTAMP|SYSDATE|CURDATE)\s*\(/i;

export interface SingleTable {
  /** The parts of its name, without quotes. */
  readonly path: readonly string[];
  /** Whether nothing follows the table and its alias. */
  readonly whole: boolean;
}

/** The table of a query that only picks columns and rows of one. */
export function singleTable(select: Sql): SingleTable | undefined {
  const match = plainSelect.exec(
    select
      .replace(/^\s*--.*$/gm, '')
      .replace(/\s+/g, ' ')
      .trim(),
  );
  if (!match || combinesRows.test(match.groups?.rest ?? '')) return undefined;
  const head = match[0].slice(0, match[0].length - (match.groups?.rest?.length ?? 0));
  if (head.match(/\bFROM\b/gi)?.length !== 1) return undefined;
  const parts = match[1]?.match(new RegExp(name, 'gu')) ?? [];
  return { path: parts.map((part) => part.replace(/^["`](.*).$/, '$1')), whole: head === match[0] };
}

/** Whether a query gives the same rows each time that it runs on one snapshot, as each partition runs it again. */
export const isRepeatable = (select: Sql): boolean => !unrepeatable.test(select);
