import { wholeRow } from '../../../plan/columns-together.js';
import { fold } from '../../../plan/match-column.js';
import type { Sql } from '../../../sql/dialect.js';
import type { Engine } from '../../../sql/engine.js';
import { TableFiller } from '../table-filler.js';
import type { Extraction } from './extraction.js';

/** A level's rows in their order, with `parent_row` and these columns of the extraction. */
export interface LevelTable {
  readonly relation: string;
  readonly columns: readonly number[];
}

export interface JoinSettings {
  readonly engine: Engine;
  readonly extraction: Extraction;
  readonly together: readonly (readonly string[])[];
}

const listed = (tables: readonly LevelTable[]): Sql =>
  tables.flatMap(({ columns }) => columns.map((at) => `, c${at}`)).join('');

/**
 * Repeats each row of `parent` for the rows of its children, into `relation`, with the parent's place as `own_row`.
 *
 * The meaning is the product of sibling arrays. Where no rule combines them they are laid side by side, and the
 * shorter repeats its last item. Each such row is one of the product's, so the quads are the same.
 */
export async function joinLevels(
  relation: string,
  parent: LevelTable,
  children: readonly LevelTable[],
  settings: JoinSettings,
  limit?: number,
): Promise<LevelTable> {
  const { engine } = settings;
  const groups = combinedGroups(children, settings);
  const own = `${parent.relation}.rowid`;
  const product = (group: readonly LevelTable[]): Sql =>
    `${parent.relation}${group.map((child) => ` LEFT JOIN ${child.relation} ON ${child.relation}.parent_row = ${own}`).join('')}`;
  const order = (group: readonly LevelTable[]): Sql => group.map((child) => `${child.relation}.rowid`).join(', ');
  let rows = `${product(children)} ORDER BY ${own}, ${order(children)}`;
  const sides = groups.length > 1 ? groups.map((_, at) => `${relation}_side_${at}`) : [];
  for (const [at, side] of sides.entries()) {
    const group = groups[at] ?? [];
    const place = `row_number() OVER (PARTITION BY ${own} ORDER BY ${order(group)})`;
    await engine.store(side, `SELECT ${own} AS owner, ${place} AS place${listed(group)} FROM ${product(group)}`);
  }
  if (sides.length > 0) {
    const places = sides.map((side, at) => `SELECT owner, place, ${at} AS side FROM ${side}`).join(' UNION ALL ');
    const sizes = sides.map((_, at) => `max(place) FILTER (WHERE side = ${at}) AS size_${at}`).join(', ');
    const lines = `(SELECT owner, ${sizes}, unnest(range(1, max(place) + 1)) AS line FROM (${places}) GROUP BY owner) AS lines`;
    const joins = sides.map(
      (side, at) => ` JOIN ${side} ON ${side}.owner = lines.owner AND ${side}.place = least(line, size_${at})`,
    );
    rows = `${lines} JOIN ${parent.relation} ON ${own} = lines.owner${joins.join('')} ORDER BY ${own}, line`;
  }
  const select = `SELECT ${parent.relation}.parent_row, ${own} AS own_row${listed([parent, ...children])} FROM ${rows}`;
  await new TableFiller(engine, relation).append(limit === undefined ? select : `${select} LIMIT ${limit}`);
  for (const used of [...sides, ...[parent, ...children].map((table) => table.relation)]) await engine.drop(used);
  return { relation, columns: [parent, ...children].flatMap(({ columns }) => columns) };
}

/** Siblings that a rule combines, directly or through others, are one group. */
function combinedGroups(children: readonly LevelTable[], { extraction, together }: JoinSettings): LevelTable[][] {
  let groups = children.map((child) => [child]);
  for (const names of together) {
    const folded = names.map(fold);
    const isUsed = ({ columns }: LevelTable): boolean =>
      names.includes(wholeRow) || columns.some((at) => folded.includes(fold(extraction.columns[at]?.name ?? '')));
    const used = groups.filter((group) => group.some(isUsed));
    if (used.length > 1) groups = [used.flat(), ...groups.filter((group) => !used.includes(group))];
  }
  return groups;
}
