import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { importVirtualGraph } from '../../src/index.js';
import { mariadb } from '../services/mariadb.js';
import { postgres } from '../services/postgres.js';
import { available } from '../services/service.js';
import { sortedLines } from '../support/graphs.js';
import { testR2rmlSuite } from '../support/r2rml-suite.js';
import { scratch } from '../support/scratch.js';
import { suiteFolder } from '../support/suites.js';
import { useServer } from './load.js';

const folder = suiteFolder('sms');
const index: Record<string, string>[] = folder
  ? parse(readFileSync(join(folder, 'INDEX.tsv')), { columns: true, delimiter: '\t', quote: false })
  : [];
const smsCases = index.filter((row) => row.from_kind.endsWith('SQL') && row.has_data.startsWith('yes'));

async function importCase(server, name: string) {
  const { has_data, mapping_file } = smsCases.find((row) => row.case === name);
  const read = (file: string) => readFileSync(join(folder, name, file), 'utf8');
  const scripts = has_data.split(' ').slice(1).map(read).join('\n');
  const { properties } = await server.createDatabase(scripts);
  const output = scratch()('output.nt');
  // These scripts make a database of their own.
  const schema = /^USE (\w+)/m.exec(scripts)?.[1];
  await importVirtualGraph(output, {
    properties: { ...properties, ...(schema && { 'sql.default.schema': schema }) },
    mapping: { text: read(mapping_file) },
  });
  return sortedLines(readFileSync(output, 'utf8'));
}

describe.runIf(await available(postgres))('on PostgreSQL', () => {
  const server = useServer(postgres);
  describe('W3C R2RML', () => testR2rmlSuite('postgresql', server));
});

describe.runIf(await available(mariadb))('on MariaDB', () => {
  const server = useServer(mariadb);
  describe('W3C R2RML', () => testR2rmlSuite('mysql', server));

  describe.runIf(folder)("Stardog's examples", () => {
    it.each(smsCases.map((row) => row.case))('imports %s', async (name) => {
      const triples = await importCase(server, name);
      expect(triples.length).toBeGreaterThan(0);
      expect(new Set(triples).size).toBe(triples.length);
    });

    it("gives pystardog's 37 triples for its music database", async () => {
      expect(await importCase(server, 'pystardog/music')).toHaveLength(37);
    });

    it('joins strings with ||', async () => {
      expect(await importCase(server, 'stardog-examples/opt-06functions')).toContain(
        `<urn:movie:6> <http://www.w3.org/2000/01/rdf-schema#label> "Ocean's Eleven (1960)" .`,
      );
    });
  });
});
