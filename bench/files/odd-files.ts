import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { duckdb } from '../../src/relation/duckdb-dialect.js';
import { textMacros } from '../csv/floor-sql.js';
import { generateFile } from '../harness/plain-sql.js';
import { benchFolder } from '../harness/suite.js';
import { cells, ex, mappingFile, plain, type Shape, select, table, times, triple } from '../shapes/shape.js';

const keyCheck = "SELECT CASE WHEN count(DISTINCT id) < count(*) THEN error('no key') END FROM source";

/** `sample` is an SMS2 sample document, and `from` gives the same variables as text. */
function jsonShape(name: string, input: string, sample: string, columns: readonly string[], from: string): Shape {
  const to = columns.map((column) => `?s :${column} ?${column} .`).join(' ');
  const sms = `MAPPING FROM JSON { ${sample} } TO { ${to} } WHERE { BIND(template("${ex}item/{id}") AS ?s) }`;
  return {
    args: [mappingFile(`${name}.sms`, sms), input],
    setUp: `${textMacros}; CREATE TABLE source AS ${from}; ${keyCheck}`,
    lines: select(columns.map((column) => triple('item', column))),
  };
}

/** Files whose cells or nesting are unusual. */
export const oddFiles: Readonly<Record<string, (scale: number) => Promise<Shape>>> = {
  async 'multi-line'(scale) {
    const address = `concat(i % 200, ' Mill Lane,', chr(10), 'Flat "', hash(i) % 90, '",', chr(10), 'Town ', hash(i) % 5000)`;
    const csv = await table('addresses', 1_000_000 * scale, `${cells(2)}, ${address} AS address`);
    // The parallel reader refuses cells that hold line breaks and commas.
    return plain('addresses', csv, ['v0', 'v1', 'address'], ', parallel = false');
  },

  async 'parquet-megabyte-cells'(scale) {
    const rows = `SELECT CAST(i AS VARCHAR) AS id, repeat(md5(CAST(i AS VARCHAR)) || ' "a", ', 27_000) AS body FROM range(${300 * scale}) AS numbers(i)`;
    const path = await generateFile(join(benchFolder('files'), `cells-${scale}.parquet`), rows, 'FORMAT parquet');
    const setUp = `${textMacros}; CREATE TABLE source AS FROM read_parquet(${duckdb.text(path)}); ${keyCheck}`;
    return { ...plain('parquet-cells', path, ['body']), setUp };
  },

  async '1000-json'(scale) {
    const folder = benchFolder('files', `json-${scale}`);
    const columns = times(8, (at) => `v${at}`);
    const each = Math.ceil(200 * scale);
    const document = (id: number): object =>
      Object.fromEntries([['id', `${id}`], ...columns.map((name, at) => [name, `v${(id * (7919 + at)) % 99_991}`])]);
    for (let file = 0; file < 1000 && !existsSync(join(folder, '999.json')); file++) {
      const documents = times(each, (at) => document(file * each + at));
      writeFileSync(join(folder, `${file}.json`), JSON.stringify(documents, null, 2));
    }
    const [input, keys] = [join(folder, '*.json'), ['id', ...columns]];
    const from = `FROM read_json(${duckdb.text(input)}, format = 'array', columns = {${keys.map((key) => `${key}: 'VARCHAR'`)}})`;
    return jsonShape('many-json', input, `{ ${keys.map((key) => `"${key}": "?${key}"`)} }`, columns, from);
  },

  /** Twenty levels of objects, with a value at each and one in use at every fourth. */
  async 'deep-json'(scale) {
    const levels = times(20, (at) => at);
    const used = levels.filter((at) => at % 4 === 3);
    const nested = levels.reduceRight((inner, at) => `{'v': 'v' || hash(i, ${at}) % 100000, 'part': ${inner}}`, 'true');
    const rows = `SELECT CAST(i AS VARCHAR) AS id, ${nested} AS part FROM range(${200_000 * scale}) AS numbers(i)`;
    const path = await generateFile(join(benchFolder('files'), `deep-${scale}.jsonl`), rows, 'FORMAT json');
    const sample = levels.reduceRight(
      (inner, at) =>
        `{ ${[...(used.includes(at) ? [`"v": "?v${at}"`] : []), ...(inner ? [`"part": ${inner}`] : [])]} }`,
      '',
    );
    const values = used.map((at) => `part${'.part'.repeat(at)}.v AS v${at}`);
    const from = `SELECT id, ${values} FROM read_json(${duckdb.text(path)}, sample_size = 1)`;
    return jsonShape(
      'deep',
      path,
      `{ "id": "?id", "part": ${sample} }`,
      used.map((at) => `v${at}`),
      from,
    );
  },
};
