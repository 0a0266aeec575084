import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkMapping, generateMapping } from '../../src/index.js';
import { describeDatabase } from '../../src/sources/sql/describe-database.js';
import { useServer } from '../databases/load.js';
import { mariadb } from '../services/mariadb.js';
import { postgres } from '../services/postgres.js';
import { available } from '../services/service.js';
import { importToText } from '../support/fixtures.js';
import { expectSameGraph } from '../support/graphs.js';
import { smsCases } from '../support/sms-suite.js';
import { suiteFolder } from '../support/suites.js';

const base = 'http://example.com/db/';

/** The Direct Mapping once more, in RML with the engine's joins, sharing nothing with the generator but the catalogue. */
async function directMappingInRml(properties) {
  const tables = await describeDatabase(properties);
  const safe = (name: string) =>
    name.replace(/[^\w.~\u00A0-\uFFFF-]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
  const text = JSON.stringify;
  const maps = tables.map(({ name, sql, columns, primaryKey, foreignKeys }) => {
    const iri = base + safe(name);
    const key = primaryKey?.map((part) => `${safe(part)}={${part.replace(/[{}]/g, '\\$&')}}`).join(';');
    const properties = [
      ...columns.map((column) => [safe(column.name), `r:reference ${text(column.name)}`]),
      ...foreignKeys.map(({ columns, references }) => [
        `ref-${columns.map(safe).join(';')}`,
        `r:parentTriplesMap <${base}${safe(references.name)}> ; ${columns
          .map((child, at) => `r:joinCondition [ r:child ${text(child)} ; r:parent ${text(references.columns[at])} ]`)
          .join(' ; ')}`,
      ]),
    ].map(([local, object]) => `r:predicateObjectMap [ r:predicate <${iri}#${local}> ; r:objectMap [ ${object} ] ]`);
    const subject = key ? `r:template ${text(`${iri}/${key}`)}` : 'r:termType r:BlankNode';
    return `<${iri}> r:logicalSource [ r:tableName ${text(sql)} ] ; r:subjectMap [ ${subject} ; r:class <${iri}> ] ; ${properties.join(' ; ')} .`;
  });
  return `@prefix r: <http://w3id.org/rml/> .\n${maps.join('\n')}`;
}

async function expectDirectMapping(properties, expected?: string) {
  const graphOf = async (text?: string) =>
    (await importToText({ properties, mapping: text && { text } }, { base })).text;
  const starter = await graphOf(await generateMapping({ properties }, { base }));
  expectSameGraph(starter, expected ?? (await graphOf(await directMappingInRml(properties))));
  expectSameGraph(await graphOf(), starter);
  return starter;
}

const hardCases = `
  CREATE TABLE "Site list" (id int PRIMARY KEY, "a""b{}" varchar(9), "row" varchar(9));
  CREATE TABLE team (name varchar(9), site int, no int NOT NULL PRIMARY KEY, UNIQUE (name, site),
    FOREIGN KEY (site) REFERENCES "Site list" (id));
  CREATE TABLE badge (code varchar(9) UNIQUE, serial int UNIQUE, note varchar(9));
  CREATE TABLE person (boss int, id int PRIMARY KEY, team varchar(9), site int, code varchar(9), serial int,
    FOREIGN KEY (boss) REFERENCES person (id), FOREIGN KEY (team, site) REFERENCES team (name, site),
    FOREIGN KEY (code) REFERENCES badge (code), FOREIGN KEY (serial) REFERENCES badge (serial));
  CREATE TABLE visit (person int, team varchar(9), site int, FOREIGN KEY (person) REFERENCES person (id),
    FOREIGN KEY (team, site) REFERENCES team (name, site));
  CREATE VIEW bosses AS SELECT DISTINCT boss FROM person;
  INSERT INTO "Site list" VALUES (1, 'x/y', NULL);
  INSERT INTO team VALUES ('a b', 1, 5), ('c', NULL, 6);
  INSERT INTO badge VALUES ('k', 1, 'both'), (NULL, 2, 'serial'), (NULL, NULL, 'none'), (NULL, NULL, 'none');
  INSERT INTO person VALUES (NULL, 1, 'a b', 1, 'k', 2);
  INSERT INTO person VALUES (1, 2, 'c', NULL, NULL, 1);
  INSERT INTO visit VALUES (1, 'a b', 1), (1, 'a b', 1), (NULL, NULL, NULL);`;

const suite = suiteFolder('r2rml');
const scripts = suite ? readdirSync(join(suite, 'databases')) : [];

for (const service of [postgres, mariadb]) {
  describe.runIf(await available(service))(`the Direct Mapping on ${service.name}`, () => {
    const server = useServer(service);
    const isMysql = service === mariadb;
    const create = async (sql: string) =>
      (await server.createDatabase(`${isMysql ? "SET sql_mode = 'ANSI_QUOTES';" : ''}${sql}`)).properties;

    it.each(scripts.filter((name) => name !== (isMysql ? 'd016-postgresql.sql' : 'd016.sql')))(
      'W3C database %s',
      async (name) => {
        await expectDirectMapping(await create(readFileSync(join(suite as string, 'databases', name), 'utf8')));
      },
    );

    it('links to unique keys and to blank nodes, and takes any name', async () => {
      const graph = await expectDirectMapping(await create(hardCases));
      expect(graph).toContain(`<${base}person/id=1> <${base}person#ref-team;site> <${base}team/no=5> .`);
      expect(graph).toContain(`<${base}Site%20list/id=1> <${base}Site%20list#a%22b%7B%7D> "x/y" .`);
    });

    it('says which links it leaves out', async () => {
      const properties = { ...(await create(hardCases)), 'default.mapping.include.tables': 'visit' };
      const events = [];
      const { text } = await importToText({ properties }, { onEvent: (event) => events.push(event.message) });
      expect(text).not.toContain('#ref-');
      expect(events).toContain('"visit" gets no link for "person": it refers to "person", which is not mapped.');
    });

    it('finds every bad query and unknown column in one check', async () => {
      const mappings = ['SELEC 1', 'SELECT * FROM nowhere', 'SELECT id FROM person'].map(
        (sql) => `MAPPING FROM SQL { ${sql} } TO { :s :p ?id, ?idd }`,
      );
      const { problems } = await checkMapping({
        properties: await create(hardCases),
        mapping: { text: mappings.join(';') },
      });
      expect(problems.map(({ message }) => message)).toEqual(
        [/mapping1.*syntax/s, /mapping2.*nowhere/s, /mapping3 uses "idd"/].map((pattern) =>
          expect.stringMatching(pattern),
        ),
      );
    });

    if (!isMysql) return;

    it('links to the parent as it is spelt, where a collation lets the child differ', async () => {
      const properties = await create(`
        CREATE TABLE p (k varchar(9) COLLATE utf8mb4_general_ci PRIMARY KEY);
        CREATE TABLE c (k varchar(9) COLLATE utf8mb4_general_ci PRIMARY KEY, FOREIGN KEY (k) REFERENCES p (k));
        INSERT INTO p VALUES ('ABC'); INSERT INTO c VALUES ('abc');`);
      const expected = `@base <${base}> . <p/k=ABC> a <p> ; <p#k> "ABC" . <c/k=abc> a <c> ; <c#k> "abc" ; <c#ref-k> <p/k=ABC> .`;
      await expectDirectMapping(properties, expected);
    });

    it.each(smsCases().filter(({ name }) => name === 'pystardog/music'))(
      "gives Stardog's count for $name",
      async ({ data }) => {
        const { properties } = await server.createDatabase(data.map((file) => readFileSync(file, 'utf8')).join('\n'));
        expect((await expectDirectMapping(properties)).trim().split('\n')).toHaveLength(79);
      },
    );
  });
}
