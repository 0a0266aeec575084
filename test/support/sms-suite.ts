import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, it } from 'vitest';
import type { ImportOptions } from '../../src/index.js';
import { defaultPrefixes } from '../../src/rdf/vocabulary.js';
import { importToText } from './fixtures.js';
import { expectSameGraph } from './graphs.js';
import { suiteFolder } from './suites.js';

/** Stardog's public mappings, or none where the suite is absent. */
export function smsCases() {
  const folder = suiteFolder('sms');
  const index = folder ? readFileSync(join(folder, 'INDEX.tsv')) : '';
  const rows: Record<string, string>[] = parse(index, { columns: true, delimiter: '\t', quote: false });
  return rows.map((row) => {
    const path = (name: string) => join(folder as string, row.case, name);
    const data = row.has_data.split(' ').slice(1).map(path);
    return { name: row.case, kind: row.from_kind, mapping: path(row.mapping_file), data, path };
  });
}

const prefixLines = Object.entries(defaultPrefixes).map(([name, iri]) => `@prefix ${name}: <${iri}> .`);

/** Stardog keeps a float by its value, and prints it its own way. */
const floatsByValue = (text: string) =>
  text.replace(/"([\d.E]+)"(?=\^\^(?:xsd:float|<[^>]*#float>))/g, (_, number) => `"${Number(number)}"`);

const hashes = (text: string) => [...new Set(text.match(/(?:Model|Manufacturer)-[0-9a-v]{32}/g))].sort();

/** Adds a test for each of Stardog's mappings that comes with a file. `options` is called when a test runs. */
export function testSmsFileSuite(options: () => ImportOptions = () => ({})) {
  const cases = smsCases().filter(({ kind, data }) => data.length > 0 && !kind.endsWith('SQL'));
  if (cases.length === 0) return it.skip("Stardog's mappings over files");

  it('finds every case', () => expect(cases).toHaveLength(8));

  it.each(cases)('$name', async ({ name, mapping, data, path }) => {
    const allowUnbound = name.endsWith('/cars') ? ['uuidstr'] : [];
    const { text, result } = await importToText([mapping, ...data], { allowUnbound, ...options() });
    const given = (file: string) => (existsSync(path(file)) ? readFileSync(path(file), 'utf8') : undefined);
    const [graph, count] = [given('expected.ttl'), given('expected-count.txt')];
    expect(result.triples).toBeGreaterThan(0);
    if (count) expect(result.triples).toBe(Number(count));
    // This export is older than its mapping, and only its hashed IRIs can be trusted.
    if (graph && name.endsWith('sms1')) expect(hashes(text)).toEqual(hashes(graph));
    else if (graph) expectSameGraph(floatsByValue(text), floatsByValue([...prefixLines, graph].join('\n')));
  });
}
