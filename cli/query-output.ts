import { usageError } from '../src/errors/quadrille-error.js';
import type { QueryResult, ResultTerm } from '../src/index.js';

type Solutions = Extract<QueryResult, { kind: 'solutions' }>;

export const queryFormats = ['table', 'csv', 'json'] as const;
export type QueryFormat = (typeof queryFormats)[number];

const widestColumn = 80;

const plain = (term?: ResultTerm): string => (term?.type === 'bnode' ? `_:${term.value}` : (term?.value ?? ''));

/** A control character is shown, since it could break the table or drive the terminal. */
function tableCell(term?: ResultTerm): string {
  const text = plain(term).replace(/\p{Cc}/gu, (found) =>
    found < '\x7f' ? JSON.stringify(found).slice(1, -1) : '\uFFFD',
  );
  return term?.['xml:lang'] ? `${text}@${term['xml:lang']}` : text;
}

function table({ variables, rows }: Solutions): string {
  const cells = rows.map((row) => variables.map((name) => tableCell(row[name])));
  const widths = variables.map((name, at) =>
    Math.min(
      widestColumn,
      cells.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), name.length),
    ),
  );
  const line = (row: readonly string[]): string =>
    `${row.map((cell, at) => (at < row.length - 1 ? cell.padEnd(widths[at] ?? 0) : cell)).join('  ')}\n`;
  return [variables, widths.map((width) => '-'.repeat(width)), ...cells].map(line).join('');
}

/** A leading apostrophe keeps a spreadsheet from running text as a formula. A signed number needs none. */
function csvCell(text: string): string {
  const inert = /^[=+\-@\t\r]/.test(text) && !/^[+-][\d.]+(e[+-]?\d+)?$/i.test(text) ? `'${text}` : text;
  return /[",\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

function csv({ variables, rows }: Solutions): string {
  const lines = [variables, ...rows.map((row) => variables.map((name) => plain(row[name])))];
  return lines.map((line) => `${line.map(csvCell).join(',')}\r\n`).join('');
}

const json = (value: object): string => `${JSON.stringify(value)}\n`;

export function formatQueryResult(result: QueryResult, format: QueryFormat): string {
  switch (result.kind) {
    case 'triples':
      if (format === 'table') return result.text;
      throw usageError(
        `--format ${format} is for solutions, and this query gives triples.`,
        'Leave it out, or write a SELECT.',
      );
    case 'boolean':
      return format === 'json' ? json({ head: {}, boolean: result.value }) : `${result.value}\n`;
    case 'solutions':
      return format === 'json'
        ? json({ head: { vars: result.variables }, results: { bindings: result.rows } })
        : { table, csv }[format](result);
  }
}
