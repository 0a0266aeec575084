import { existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { replaceFile } from '../../src/files/write-atomically.js';
import { duckdb } from '../../src/relation/duckdb-dialect.js';
import { type Contender, fileWriter } from './compare.js';
import { runFolder } from './suite.js';

/** Writes the rows of `select` to `path`, unless an earlier run did. `format` holds the options of DuckDB's COPY. */
export async function generateFile(path: string, select: string, format = 'FORMAT csv'): Promise<string> {
  if (existsSync(path)) return path;
  const instance = await DuckDBInstance.create();
  const connection = await instance.connect();
  await replaceFile(path, (temporary) => connection.run(`COPY (${select}) TO ${duckdb.text(temporary)} (${format})`));
  connection.closeSync();
  instance.closeSync();
  return path;
}

const program = `
const { DuckDBInstance } = require('@duckdb/node-api');
DuckDBInstance.create(':memory:', { preserve_insertion_order: 'false' })
  .then((instance) => instance.connect())
  .then((connection) => connection.run(require('fs').readFileSync(process.argv[1], 'utf8')));`;

/** A bare Node process that runs these statements. */
export function sqlCommand(statements: string): string[] {
  const script = join(mkdtempSync(join(runFolder, 'floor-')), 'floor.sql');
  writeFileSync(script, statements);
  return [process.execPath, '-e', program, script];
}

export const copyLines = (lines: string, path: string): string =>
  `COPY (${lines}) TO ${duckdb.text(path)} (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', FORCE_QUOTE *)`;

/** The floor: it runs only `setUp`, then writes the one column of `lines`. */
export function handWrittenSql(setUp: string, lines: string, extension = 'nt'): Contender {
  const output = join(runFolder, `floor.${extension}`);
  return fileWriter('SQL', sqlCommand(`${setUp}; ${copyLines(lines, output)}`), output);
}
