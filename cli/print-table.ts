import { print } from './print.js';
import { grouped } from './print-result.js';

type Cell = string | number | undefined;

/** Prints a listing: the items as JSON, or a table whose `columns` map each heading to the function for its cell. */
export function printTable<Item>(
  { json }: { readonly json?: boolean },
  items: readonly Item[],
  columns: Readonly<Record<string, (item: Item) => Cell>>,
): void {
  const text = (cell: Cell): string =>
    typeof cell === 'number' ? grouped(cell) : (cell || '-').replace(/\p{Cc}+/gu, ' ');
  const rows = [Object.keys(columns), ...items.map((item) => Object.values(columns).map((cell) => text(cell(item))))];
  const widths = Object.keys(columns).map((_, at) =>
    rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0),
  );
  const lines = rows.map((row) => row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join('  '));
  print(json ? JSON.stringify(items) : lines.map((line) => line.trimEnd()).join('\n'));
}
