import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { duckdb } from '../../src/relation/duckdb-dialect.js';
import { generateFile } from '../harness/plain-sql.js';
import { benchFolder } from '../harness/suite.js';

/** The columns that name an entity. Their values have twenty digits, of which the first four are zeros. */
const keys = /^(?:(?:agency|route|service|shape|stop|trip)_id|parent_station|feed_publisher_name)$/;

/** A folder with the benchmark's mappings as they are, and its data `copies` times over, each copy with keys of its own. */
export async function scaledFeed(published: string, copies: number): Promise<string> {
  const folder = benchFolder('gtfs', String(copies));
  for (const name of readdirSync(published)) {
    const [from, to] = [join(published, name), join(folder, name)];
    if (/\.(?:ttl|sql)$/.test(name)) writeFileSync(to, readFileSync(from));
    if (!name.endsWith('.csv')) continue;
    const [header = ''] = readFileSync(from, 'utf8').split(/\r?\n/, 1);
    const items = header
      .split(',')
      .map((column) =>
        keys.test(column) ? `lpad(copy::VARCHAR, 4, '0') || ${column}[5:] AS ${column}` : `"${column}"`,
      );
    const rows = `range(${copies}) AS copies(copy), read_csv(${duckdb.text(from)}, header = true, all_varchar = true)`;
    await generateFile(to, `SELECT ${items.join(', ')} FROM ${rows} ORDER BY copy`);
  }
  return folder;
}
