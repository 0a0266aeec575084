import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { importVirtualGraph } from '../../src/index.js';
import { mariadb } from '../services/mariadb.js';
import { postgres } from '../services/postgres.js';
import { available } from '../services/service.js';
import { sortedLines } from '../support/graphs.js';
import { testR2rmlSuite } from '../support/r2rml-suite.js';
import { scratch } from '../support/scratch.js';
import { smsCases } from '../support/sms-suite.js';
import { useServer } from './load.js';

const sqlCases = smsCases().filter(({ kind, data }) => kind.endsWith('SQL') && data.length > 0);

async function importCase(server, name: string) {
  const { data, mapping } = sqlCases.find((one) => one.name === name);
  const read = (path: string) => readFileSync(path, 'utf8');
  const scripts = data.map(read).join('\n');
  const { properties } = await server.createDatabase(scripts);
  const output = scratch()('output.nt');
  // These scripts make a database of their own.
  const schema = /^USE (\w+)/m.exec(scripts)?.[1];
  await importVirtualGraph(output, {
    properties: { ...properties, ...(schema && { 'sql.default.schema': schema }) },
    mapping: { text: read(mapping) },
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

  describe.runIf(sqlCases.length > 0)("Stardog's examples", () => {
    it.each(sqlCases.map(({ name }) => name))('imports %s', async (name) => {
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
