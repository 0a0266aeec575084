import { writeFileSync } from 'node:fs';
import { relative } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { planSettings } from '../../src/commands/graph/plan-settings.js';
import { pipe } from '../../src/index.js';
import { sourceIdentity } from '../../src/plan/source-identity.js';
import { importToText } from '../support/fixtures.js';
import { sortedLines } from '../support/graphs.js';
import { scratch } from '../support/scratch.js';

const minted = async (graph, options = {}) =>
  sortedLines((await importToText(graph, { skolemize: true, ...options })).text);
const nodes = (lines) => new Set(lines.join().match(/<urn:quadrille:genid:[^>]*>/g));
const shared = (left, right) => [...nodes(left)].filter((node) => nodes(right).has(node));

describe('the IRIs of a mapping', () => {
  const rows = ['1,Oslo,x', '2,Oslo,y', '2,Oslo,z', '3,Rome,x'];
  const csv = (some) => `id,city,other\n${some.join('\n')}\n`;
  const homes = `MAPPING FROM CSV TO { ?s <e:home> [ <e:in> [ <e:city> ?city ] ], [] . ?s <e:key> ?k }
    WHERE { BIND(template("e:{id}") AS ?s) BIND(BNODE(?city) AS ?k) }`;
  const others = 'MAPPING FROM CSV TO { [] <e:other> ?other } WHERE {}';

  test.each([
    ['a comment', `# People.\n${homes}`, rows],
    ['a name', homes.replace('MAPPING', 'MAPPING <e:homes>'), rows],
    [
      'other prefixes, variables and order',
      `PREFIX e: <e:> MAPPING FROM CSV TO { ?who e:key ?k ; e:home [] , _:h . _:c e:city ?city . _:h e:in _:c }
       WHERE { BIND(BNODE(?city) AS ?k) BIND(template("e:{id}") AS ?who) }`,
      rows,
    ],
    ['a mapping before it that reads another column', `${others} ; ${homes}`, rows],
    ['a mapping after it, and rows in reverse', `${homes} ; ${others}`, rows.toReversed()],
    ['a new first row', homes, ['0,Bern,x', ...rows]],
  ])('stay with %s', async (_, edited, editedRows) => {
    const path = scratch({ 'm.sms': homes, 'in.csv': csv(rows) });
    const before = await minted([path('m.sms'), path('in.csv')]);
    expect(nodes(before).size).toBe(4 * 3 + 2);
    writeFileSync(path('m.sms'), edited);
    writeFileSync(path('in.csv'), csv(editedRows));
    const after = await minted(['m.sms', 'in.csv'].map((name) => relative('.', path(name))));
    expect(after).toEqual(expect.arrayContaining(before));
  });

  test('stay when a shell finds one more file', async () => {
    const text = 'MAPPING FROM CSV TO { [] <e:city> ?city } WHERE {}';
    const path = scratch({ 'm.sms': text, 'a.csv': csv(rows), 'b.csv': csv(rows) });
    const before = await minted([path('m.sms'), path('b.csv')]);
    const after = await minted([path('m.sms'), path('a.csv'), path('b.csv')]);
    expect([shared(before, after).length, nodes(after).size]).toEqual([4, 8]);
  });

  test.each(['x/*.csv', 'a*.csv', 'b.csv'])('stay when %s follows a glob', async (more) => {
    const text = 'MAPPING FROM CSV TO { [] <e:city> ?city } WHERE {}';
    const path = scratch({ 'm.sms': text, 'a.csv': csv(rows), 'b.csv': csv(['4,Bern,x']), 'x/c.csv': csv(rows) });
    const before = await minted([path('m.sms'), path('*.csv')]);
    expect(await minted([path('m.sms'), path('*.csv'), path(more)])).toEqual(expect.arrayContaining(before));
  });

  test('stay when a glob comes before another', async () => {
    const text = 'MAPPING FROM CSV TO { [] <e:city> ?city } WHERE {}';
    const path = scratch({ 'm.sms': text, 'a.csv': csv(rows), 'x/c.csv': csv(rows) });
    const before = await minted([path('m.sms'), path('x/*.csv')]);
    const after = await minted([path('m.sms'), path('*.csv'), path('x/*.csv')]);
    expect([shared(before, after).length, nodes(after).size]).toEqual([4, 8]);
  });

  test('follow the place of a database, however its URL is written', () => {
    const places = [
      [
        'jdbc:postgresql://h/a?user=a',
        'postgres://a:pw@H:5432/a?sslmode=prefer&ApplicationName=x&options=-c%20statement_timeout=0',
        'postgresql://?host=h&dbname=a&schema=public&user=a',
        'jdbc:postgresql://h/a?gssEncMode=require&user=a',
        'postgres://a@h',
      ],
      ['postgres://b@h/a'],
      ['postgres://h/a?options=--cluster%3Done'],
      ['postgres://h/a?options=-c%20role%3Done', 'postgres://h/a?options=-crole%3Done'],
      ['jdbc:postgresql://h/a?currentSchema=s', 'postgres://h/a?options=-c%20search_path%3Ds'],
      ['jdbc:postgresql://h,g/a', 'jdbc:postgresql://g,h/a'],
      ['jdbc:postgresql://h:1/a'],
      ['postgres://h/a?options=endpoint%3Dep-1'],
      ['jdbc:postgresql:///a?socketFactory=a.B&cloudSqlInstance=one'],
      ['jdbc:postgresql:///a?socketFactory=a.B&cloudSqlInstance=two'],
      ['jdbc:mysql://h/a?useSSL=true&user=me', 'mariadb://me@h:3306/a'],
      ['jdbc:mysql://localhost/a?localSocket=/one'],
      ['jdbc:mysql://localhost/a?localSocket=/two'],
      ['jdbc:sqlserver://h;databaseName=a'],
      [
        'jdbc:sqlserver://h;databaseName=a;user=me',
        'jdbc:sqlserver://h;encrypt=true;user=me;databaseName=a;password=pw;',
      ],
      ['jdbc:sqlserver://h;databaseName=b'],
      ['jdbc:other://h?schema=a'],
      ['jdbc:other://h?schema=b'],
    ];
    vi.stubEnv('PGDATABASE', '');
    const seeds = (url) => {
      const { sourceSeed, graphSeed } = planSettings(
        { name: 'g', properties: {}, inputs: [] },
        { 'jdbc.url': url },
        '',
        {},
      );
      return sourceSeed + graphSeed;
    };
    for (const urls of places) expect(new Set(urls.map(seeds)).size, urls[0]).toBe(1);
    expect(new Set(places.flat().map(seeds)).size).toBe(places.length);
    vi.unstubAllEnvs();
  });

  test('stay for a node with a value, however the files of its folder are named', async () => {
    const text = 'MAPPING FROM CSV TO { ?k <e:city> ?city } WHERE { BIND(BNODE(?city) AS ?k) }';
    const path = scratch({ 'm.sms': text, 'a.csv': csv(rows), 'b.csv': csv(rows) });
    const before = await minted([path('m.sms'), path('b.csv')]);
    expect(nodes(before).size).toBe(2);
    expect(await minted([path('m.sms'), path('a.csv'), path('b.csv')])).toEqual(before);
    expect(await minted([path('m.sms'), path('*.csv')])).toEqual(before);
  });

  test('differ for equal sites and equal mappings', async () => {
    const twice = 'MAPPING FROM CSV TO { [] <e:v> ?id . [] <e:v> ?id } WHERE {}';
    const path = scratch({ 'm.sms': `${twice} ; ${twice}`, 'in.csv': csv(rows) });
    expect(nodes(await minted([path('m.sms'), path('in.csv')])).size).toBe(16);
  });

  test('differ for other mapping files and other inputs', async () => {
    const files = { 'a.sms': homes, 'b.sms': homes.replace('e:city', 'e:town'), 'in.csv': csv(rows) };
    const [here, there] = [scratch(files), scratch(files)];
    const first = await minted([here('a.sms'), here('in.csv')]);
    expect(shared(first, await minted([here('b.sms'), here('in.csv')]))).toEqual([]);
    expect(shared(first, await minted([here('a.sms'), there('in.csv')]))).toEqual([]);
  });

  test("stay when RML children start to use a parent's node, in any order of rows", async () => {
    const map = (name, rest) => `<e:${name}> rml:logicalSource [ rml:source "in.csv" ] ; ${rest} .`;
    const values = (object) => `rml:predicateObjectMap [ rml:predicate <e:p> ; rml:objectMap [ ${object} ] ]`;
    const child = (name, join) =>
      map(name, `rml:subjectMap [ rml:template "e:{id}" ] ; ${values(`rml:parentTriplesMap <e:city> ${join}`)}`);
    const parent = map('city', `rml:subjectMap [ rml:termType rml:BlankNode ] ; ${values('rml:reference "city"')}`);
    const joining = child('joining', '; rml:joinCondition [ rml:child "id" ; rml:parent "id" ]');
    const path = scratch();
    const run = (maps, some) => {
      writeFileSync(path('m.rml'), `@prefix rml: <http://w3id.org/rml/> .\n${maps.join('\n')}`);
      writeFileSync(path('in.csv'), csv(some));
      return minted([path('m.rml')]);
    };
    const alone = await run([parent], rows);
    expect(nodes(alone).size).toBe(4);
    expect(await run([child('beside', ''), joining, parent], rows)).toEqual(expect.arrayContaining(alone));
    expect(await run([parent, joining], rows.toReversed())).toEqual(await run([joining, parent], rows));
    const beside = child('beside', '');
    expect(await run([parent, beside], rows.toReversed())).toEqual(await run([beside, parent], rows));
  });

  test('follow the database and the words of a query, and not its password or layout', () => {
    const query = (sql) => sourceIdentity({ kind: 'query', sql });
    expect(query("SELECT a,b -- it's both\n FROM /* the */ t")).toBe(query('SELECT a, b FROM t'));
    expect(query("SELECT '--a  b'")).not.toBe(query("SELECT '--a b'"));
    const graph = { name: 'g', properties: {}, inputs: [] };
    const seed = (url) => planSettings(graph, { 'jdbc.url': url }, '', {}).sourceSeed;
    expect(seed('postgres://me:one@h/a')).toBe(seed('postgres://me:two@h/a'));
    expect(seed('postgres://me:one@h/a')).not.toBe(seed('postgres://me:one@h/b'));
  });
});

describe('the IRIs of RDF input', () => {
  const files = {
    'a.nt': '_:b <e:p> "1" .\n',
    'b.nt': '_:b <e:p> "2" .\n',
    'c.ttl': '[] <e:p> [ <e:p> _:n0 ] .',
    'd.jsonld': '{ "e:p": { "e:p": { "@id": "_:n0" } } }',
  };

  test('lie under --base, in an import and in a pipeline', async () => {
    const path = scratch(files);
    const base = 'https://example.com/data/';
    const [line] = await minted([path('a.nt')], { base });
    expect(line).toMatch(/^<https:\/\/example.com\/.well-known\/genid\/\w+> <e:p> "1"/);
    await pipe(['@read', path('a.nt'), '@write', path('out.nt')], { skolemize: true, base });
    expect(await minted([path('out.nt')])).toEqual([line]);
  });

  test('follow their own file, whatever is read with it', async () => {
    const path = scratch(files);
    const all = await minted(Object.keys(files).map(path));
    expect(nodes(all).size).toBe(8);
    const apart = [];
    for (const name of Object.keys(files)) apart.push(...(await minted([path(name)])));
    expect(apart.sort()).toEqual(all);
  });
});
