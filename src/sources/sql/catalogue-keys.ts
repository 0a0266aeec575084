import type { TextRow } from '../../relation/text-row.js';
import type { ForeignKey } from '../description.js';
import type { UniqueKey } from './vendor.js';

// A catalogue gives a row for each column of a key, in order, with the key's `id`.

type Group = [TextRow, ...TextRow[]];

const byId = (rows: readonly TextRow[]): Group[] =>
  [...new Set(rows.map(({ id }) => id))].map((id) => rows.filter((row) => row.id === id) as Group);

const values = (group: Group, column: string): string[] => group.map((row) => row[column] ?? '');

const isTrue = (text: string | null | undefined): boolean => text === 't' || text === '1';

/** From rows of `id`, `part`, `is_primary` and `is_strict`. A key with an expression in it has a NULL `part`. */
export function toUniqueKeys(rows: readonly TextRow[]): UniqueKey[] {
  return byId(rows)
    .filter((group) => group.every(({ part }) => part !== null))
    .map((group) => ({
      columns: values(group, 'part'),
      primary: isTrue(group[0].is_primary),
      strict: values(group, 'is_strict').every(isTrue),
    }))
    .sort((left, right) => Number(right.primary) - Number(left.primary));
}

/** From rows of `id`, `part`, `parent_schema`, `parent_table` and `parent_part`. */
export function toForeignKeys(rows: readonly TextRow[]): ForeignKey[] {
  return byId(rows).map((group) => ({
    columns: values(group, 'part'),
    references: {
      schema: group[0].parent_schema ?? '',
      name: group[0].parent_table ?? '',
      columns: values(group, 'parent_part'),
    },
  }));
}
