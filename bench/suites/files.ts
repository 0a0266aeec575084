import { createReadStream, createWriteStream, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { duckdb } from '../../src/sql/duckdb-dialect.js';
import { workloadFiles } from '../csv/workload-files.js';
import { compare } from '../harness/compare.js';
import { generateFile } from '../harness/plain-sql.js';
import { quadrilleImport } from '../harness/quadrille.js';
import { benchFolder, type Suite } from '../harness/suite.js';

const manyFiles = 1_000;

/** The typed workload in the forms that files come in, each against the clean CSV file. */
export const suite: Suite = async (options) => {
  const rows = Math.round(1e6 * options.scale);
  if (options.wants('forms')) {
    const { csv, sms } = await workloadFiles('typed', rows);
    const forms = {
      clean: csv,
      titled: await copyOf(csv, 'titled.csv'),
      gzip: await copyOf(csv, 'csv.gz'),
      '1000-alike': split(csv, false),
      '1000-mixed': split(csv, true),
      Parquet: await parquetOf(csv),
    };
    const contenders = Object.entries(forms).map(([name, input]) => quadrilleImport([sms, input], name));
    await compare(`forms: ${rows} rows`, contenders, options);
  }
  if (options.wants('memory')) {
    const { csv, sms } = await workloadFiles('typed', rows * 10);
    const forms = { titled: await copyOf(csv, 'titled.csv'), Parquet: await parquetOf(csv) };
    const contenders = Object.entries(forms).map(([name, input]) =>
      quadrilleImport([sms, input, '--memory-limit', '512MB'], name),
    );
    await compare(`memory: ${rows * 10} rows in 512MB`, contenders, { ...options, warmUp: false });
  }
};

const beside = (csv: string, ending: string): string =>
  join(benchFolder('files'), `${basename(csv, '.csv')}.${ending}`);

const parquetOf = (csv: string): Promise<string> =>
  generateFile(
    beside(csv, 'parquet'),
    `FROM read_csv(${duckdb.text(csv)}, types = {salary: 'DECIMAL(12,2)'})`,
    'FORMAT parquet',
  );

async function copyOf(csv: string, ending: 'titled.csv' | 'csv.gz'): Promise<string> {
  const path = beside(csv, ending);
  if (existsSync(path)) return path;
  const output = createWriteStream(`${path}.part`);
  if (ending === 'csv.gz') await pipeline(createReadStream(csv), createGzip(), output);
  else {
    output.write('Staff list\n\n');
    await pipeline(createReadStream(csv), output);
  }
  renameSync(`${path}.part`, path);
  return path;
}

/** Where they are mixed, every other file has semicolons, CRLF and its columns reversed. No cell has quotes. */
function split(csv: string, isMixed: boolean): string {
  const folder = benchFolder('files', `${basename(csv, '.csv')}-${isMixed ? 'mixed' : 'alike'}`);
  const [header = '', ...lines] = readFileSync(csv, 'utf8').trimEnd().split('\n');
  const path = (file: number): string => join(folder, `${manyFiles + file}.csv`);
  const share = Math.ceil(lines.length / manyFiles);
  for (let file = 0; file < manyFiles && !existsSync(path(manyFiles - 1)); file++) {
    const own = [header, ...lines.slice(file * share, (file + 1) * share)];
    const spelled = isMixed && file % 2 === 1 ? own.map((line) => `${line.split(',').reverse().join(';')}\r`) : own;
    writeFileSync(path(file), `${spelled.join('\n')}\n`);
  }
  return join(folder, '*.csv');
}
