import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { importVirtualGraph } from '../../src/index.js';
import type { DatabaseServer } from '../../test/services/database.js';
import { mariadb } from '../../test/services/mariadb.js';
import { postgres } from '../../test/services/postgres.js';
import { createTables, type DatabaseName } from '../databases/create-tables.js';
import { dumpFloor } from '../databases/dump-floor.js';
import { r2rmlMapping } from '../databases/r2rml-mapping.js';
import { type BenchTable, megabyteCells, skewed, smallTables, transit, wide } from '../databases/schemas.js';
import { compare } from '../harness/compare.js';
import { morphKgc } from '../harness/peers.js';
import { quadrilleImport } from '../harness/quadrille.js';
import { type BenchOptions, runFolder, type Suite } from '../harness/suite.js';

interface Source {
  readonly title: string;
  readonly files: readonly [properties: string, mapping: string];
  readonly database: DatabaseName;
  readonly tables: readonly BenchTable[];
  readonly url: string;
}

interface Case {
  tables(scale: number): BenchTable[];
  measure(source: Source, options: BenchOptions): Promise<unknown>;
}

const services = { postgres, mariadb };

const againstMorph: Case['measure'] = ({ title, files, url }, options) => {
  const alchemyUrl = url.replace(/^postgresql/, '$&+psycopg').replace(/^mysql/, '$&+pymysql');
  return compare(title, [quadrilleImport(files), morphKgc({ mappings: files[1], db_url: alchemyUrl })], options);
};

const againstDump: Case['measure'] = ({ title, files, database, url, tables }, options) =>
  compare(title, [quadrilleImport(files), dumpFloor(database, url, tables)], options);

const inLittleMemory: Case['measure'] = ({ title, files }, options) =>
  compare(title, [quadrilleImport([...files, '--memory-limit', '512MB'])], { ...options, warmUp: false });

const cases: Readonly<Record<string, Case>> = {
  wide: { tables: wide, measure: againstMorph },
  transit: { tables: transit, measure: againstMorph },
  skew: { tables: (scale) => skewed(Math.round(1e6 * scale)), measure: printBalance },
  memory: { tables: (scale) => skewed(Math.round(10e6 * scale)), measure: inLittleMemory },
  '200-tables': { tables: smallTables, measure: againstDump },
  '200-tables-10x': { tables: (scale) => smallTables(10 * scale), measure: inLittleMemory },
  'megabyte-cells': { tables: megabyteCells, measure: againstDump },
  'megabyte-cells-10x': { tables: (scale) => megabyteCells(10 * scale), measure: inLittleMemory },
};

/** A database to an N-Triples file. Cases are named like `postgres-wide`. */
export const suite: Suite = async (options) => {
  for (const database of ['postgres', 'mariadb'] as const) {
    const wanted = Object.entries(cases).filter(([name]) => options.wants(`${database}-${name}`));
    if (wanted.length === 0) continue;
    await services[database].install();
    const server = await services[database].start();
    try {
      for (const [name, { tables, measure }] of wanted) {
        await measure(await createSource(server, database, name, tables(options.scale)), options);
      }
    } finally {
      await server.stop();
    }
  }
};

async function createSource(
  server: DatabaseServer,
  database: DatabaseName,
  name: string,
  tables: BenchTable[],
): Promise<Source> {
  const { propertiesText, url, run } = await server.createDatabase(createTables(database, tables));
  // Otherwise the first reader would do this work, or compete with it.
  if (database === 'postgres') await run('VACUUM').then(() => run('CHECKPOINT'));
  const files = [join(runFolder, `${name}.properties`), join(runFolder, `${name}.ttl`)] as const;
  writeFileSync(files[0], propertiesText);
  writeFileSync(files[1], r2rmlMapping(tables));
  return {
    title: `${database}-${name}: ${tables.reduce((sum, { rows }) => sum + rows, 0)} rows`,
    files,
    database,
    tables,
    url,
  };
}

async function printBalance({ title, files }: Source): Promise<void> {
  const sizes: number[] = [];
  await importVirtualGraph(join(runFolder, 'skew.nt'), files, {
    partitionColumn: 'id',
    removeAll: true,
    onEvent: (event) => event.kind === 'partition' && event.done && sizes.push(event.rows),
  });
  const mean = sizes.reduce((sum, size) => sum + size, 0) / sizes.length;
  console.log(
    `\n${title}\n${sizes.length} partitions; the largest is ${(Math.max(...sizes) / mean).toFixed(2)}x the mean`,
  );
}
