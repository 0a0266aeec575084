import { createHash } from 'node:crypto';
import { type LogicalSource, ownPath } from '../mapping/logical-source.js';
import { column, expr, type Scalar } from '../relation/scalar.js';
import type { ExpressionContext } from './expression/context.js';
import { byFile } from './expression/evidence.js';
import { fittingColumns } from './match-column.js';
import type { NodeSite } from './node-sites.js';
import type { Scope } from './scope.js';
import { sourceIdentity } from './source-identity.js';
import { type Column, rowNumberOf, type Table } from './table.js';

export interface NodeSeeds {
  /** Stands for the database, or the input files, of the job. */
  readonly sourceSeed: string;
  /** Stands for the input by which the job names a file, so that its records keep their labels as others come and go. */
  seedOfFile(path: string): string;
  /** Whether the rows of files are named by their values too, at the cost of a sort. */
  readonly followsRecords: boolean;
}

/** Labels the blank nodes that each site makes for the rows of one read. */
export function nodeLabels(
  siteOf: (key: string) => NodeSite | undefined,
  from: LogicalSource,
  table: Table,
  scope: Scope,
  { sourceSeed, seedOfFile, followsRecords }: NodeSeeds,
): ExpressionContext['nodeLabel'] {
  const namesOwnFile = ownPath(from) !== undefined;
  const files = followsRecords && !namesOwnFile ? table.files : undefined;
  const seeds = files?.map(({ path, firstRow }) => ({ firstRow, result: scope.dialect.text(seedOfFile(path)) })) ?? [];
  const source = [namesOwnFile || files ? '' : sourceSeed, sourceIdentity(from)];
  const start = seeds.length > 0 ? byFile(rowNumberOf(table), seeds) : "''";
  // A database gives its rows in no fixed order, and a cache refresh compares labels.
  const byValues = followsRecords || !table.files;
  const labels = new Map<string, ReturnType<NonNullable<ExpressionContext['nodeLabel']>>>();
  const label = (key: string): { name: string; row?: Scalar } => {
    const site = siteOf(key) ?? { name: key, columns: [], isJoined: true };
    const name = createHash('sha1').update(JSON.stringify([source, site.name]));
    return {
      name: name.digest('hex').slice(0, 24),
      row: byValues ? recordLabel(site, table, scope, start) : undefined,
    };
  };
  return (key) => labels.get(key) ?? (labels.set(key, label(key)).get(key) as ReturnType<typeof label>);
}

/** Follows a row's values, not its position, so it names the same record in every job. Equal rows are numbered. */
function recordLabel({ columns, isJoined }: NodeSite, table: Table, scope: Scope, start: Scalar): Scalar {
  const { textType, join } = scope.dialect;
  const names = new Set(columns.flatMap((reference) => fittingColumns(reference, table)).map((at) => table.names[at]));
  const isOwn = ({ name, isJoinKey }: Column): boolean => !isJoinKey && names.has(name);
  const sorted = table.columns.toSorted((left, right) => (left.name < right.name ? -1 : 1));
  // Other rows make a column a list, so a list of one value must read as that value does.
  const textOf = ({ sql, multiple }: Column): Scalar =>
    multiple ? join(column(sql), '\x1e') : expr`CAST(${column(sql)} AS ${textType})`;
  const digest = (some: readonly Column[]): Scalar =>
    expr`md5(concat(${[start, ...some.map((one) => expr`coalesce(md5(${textOf(one)}), '-')`)]}))`;
  const content = digest(sorted.filter(isOwn));
  const order = isJoined ? expr`${digest(sorted.filter((one) => !isOwn(one)))}, ` : '';
  const occurrence = expr`row_number() OVER (PARTITION BY ${content} ORDER BY ${order}${rowNumberOf(table)})`;
  return scope.defineOverRows(expr`${content} || '-' || CAST(${occurrence} AS ${textType})`);
}
