import type { Mapping } from '../mapping/mapping.js';
import type { Dialect } from '../relation/dialect.js';
import { column, expr, sqlOf } from '../relation/scalar.js';
import { type CompileSettings, compileMapping, type SourceRows } from './compile-mapping.js';
import type { Evidence, Settled } from './expression/evidence.js';
import { fittingColumns } from './match-column.js';
import { type NodeSeeds, nodeLabels } from './node-labels.js';
import { type NodeSite, nodeSites } from './node-sites.js';
import { sourceKey } from './plan-reads.js';
import { planRows, type RowPlan } from './plan-rows.js';
import type { Read } from './read.js';
import { type Facts, Scope } from './scope.js';
import { type Surveys, surveysOf } from './surveys.js';
import { rowNumberOf, scanOf, type Table } from './table.js';

export interface PlanSettings extends Omit<CompileSettings, 'rowsOf'>, NodeSeeds {
  readonly base?: string;
  readonly percentEncode: boolean;
  /** Starts the name of every stage, since one engine can hold several virtual graphs. */
  readonly namespace: string;
  /** A canonical xsd:dateTime. */
  readonly now: string;
  /** New for each job. */
  readonly jobSeed: string;
  /** The same in every job of one virtual graph. */
  readonly graphSeed: string;
}

export interface LoadedRead {
  readonly read: Read;
  readonly table: Table;
}

export interface MappingsPlan extends RowPlan {
  /** One for each read. The plan holds only if they find nothing. */
  readonly surveys: readonly Surveys[];
  readonly settled: readonly Settled[];
}

export function planMappings(
  mappings: readonly Mapping[],
  reads: readonly (LoadedRead & { readonly facts: Facts; readonly evidence: Evidence })[],
  dialect: Dialect,
  settings: PlanSettings,
): MappingsPlan {
  // Naming the sites digests every mapping, which those with no blank node need not pay for.
  let sites: ReadonlyMap<string, NodeSite> | undefined;
  const siteOf = (key: string): NodeSite | undefined => {
    sites ??= nodeSites(mappings);
    return sites.get(key);
  };
  const sources = reads.map((loaded, position) =>
    sourceRows(loaded, position, new Scope(dialect, scanOf(loaded.table), loaded.facts), siteOf, settings),
  );
  const bySource = new Map(reads.map(({ read }, position) => [sourceKey(read.from), sources[position]]));
  const compiled = mappings.map((mapping, run) =>
    compileMapping(mapping, run, { ...settings, rowsOf: (from) => bySource.get(sourceKey(from)) as SourceRows }),
  );
  const surveys = reads.map(({ evidence }, position) => {
    const { scope, rowNumber } = (sources[position] as SourceRows).context;
    return surveysOf(scope, rowNumber, evidence);
  });
  const settled = reads.flatMap(({ evidence }) => [...evidence.settled.values()]);
  return { ...planRows(compiled, sources, settings.namespace), surveys, settled };
}

function sourceRows(
  { read, table, evidence }: LoadedRead & { readonly evidence: Evidence },
  position: number,
  scope: Scope,
  siteOf: (key: string) => NodeSite | undefined,
  settings: PlanSettings,
): SourceRows {
  const columns = new Map(table.columns.map((one) => [one.name, one]));
  // A row with no items stays, with the value unbound.
  const noItem = scope.dialect.list([`CAST(NULL AS ${scope.dialect.textType})`]);
  return {
    read: position,
    keys: table.keys,
    joinKeys: table.columns.filter(({ isJoinKey }) => isJoinKey),
    context: {
      scope,
      column: (reference) => {
        const [at] = fittingColumns(reference, table);
        const found = at === undefined ? undefined : columns.get(table.names[at] as string);
        if (!found?.multiple) return found;
        return { ...found, sql: sqlOf(scope.defineEach(expr`coalesce(${column(found.sql)}, ${noItem})`)) };
      },
      rowNumber: scope.define(rowNumberOf(table)),
      nodeLabel: nodeLabels(siteOf, read.from, table, scope, settings),
      seeds: { job: settings.jobSeed, source: settings.graphSeed },
      now: settings.now,
      base: settings.base,
      percentEncode: settings.percentEncode,
      dateFormat: table.dateFormat,
      decimalMark: table.decimalMark,
      evidence,
    },
  };
}
