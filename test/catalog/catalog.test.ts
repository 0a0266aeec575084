import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { caches } from '../../src/catalog/caches.js';
import { dataSources } from '../../src/catalog/data-sources.js';
import { registeredGraph } from '../../src/commands/graph/registered-graph.js';
import * as quadrille from '../../src/index.js';
import { runCli } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

const mapping = 'MAPPING FROM CSV {} TO { ?s :name ?name } WHERE { BIND(template("urn:p:{id}") AS ?s) }';
const crm = 'jdbc.url=jdbc:postgresql://127.0.0.1:1/crm\njdbc.username=ann\njdbc.password=hunter2\n';

function setUp(files = {}) {
  const path = scratch({ 'people.sms': mapping, 'people.csv': 'id,name\n1,Ann\n', 'crm.properties': crm, ...files });
  return { path, options: { home: path('home') } };
}

afterEach(() => vi.unstubAllEnvs());

describe('data sources', () => {
  it('are named after their file, kept private, and listed without secrets', async () => {
    const { path, options } = setUp();
    expect(await quadrille.addDataSource(path('crm.properties'), options)).toBe('crm');
    await quadrille.addDataSource('mysql://bob:hunter2@127.0.0.1/shop', { ...options, name: 'shop' });
    await quadrille.addDataSource({ 'external.compute': 'true', 'spark.remote': 'sc://h' }, { ...options, name: 'a' });
    const listed = await quadrille.listDataSources(options);
    expect(listed.map(({ name, kind }) => `${name} ${kind}`)).toEqual(['a compute', 'crm database', 'shop database']);
    expect(JSON.stringify(listed)).not.toContain('hunter2');
    expect(statSync(dataSources.path(options)).mode & 0o777).toBe(0o600);
    expect(statSync(path('home/catalog')).mode & 0o777).toBe(0o700);
  });

  it('never store what a reference stands for', async () => {
    vi.stubEnv('CRM_PASSWORD', 'hunter2');
    const { path, options } = setUp({ 'crm.properties': crm.replace('hunter2', `\${CRM_PASSWORD}`) });
    await quadrille.addDataSource(path('crm.properties'), options);
    await quadrille.addVirtualGraph([path('crm.properties'), path('people.sms')], options);
    for (const file of readdirSync(path('home/catalog')).filter((name) => name.endsWith('.json'))) {
      expect(readFileSync(path(`home/catalog/${file}`), 'utf8')).toContain('{CRM_PASSWORD}');
    }
    vi.stubEnv('CRM_PASSWORD', undefined);
    await expect(quadrille.testDataSource('crm', options)).rejects.toMatchObject({ code: 'unset-variable' });
  });

  it.each([
    ['../up', 'crm.properties', 'bad-name'],
    ['local', 'crm.properties', 'bad-name'],
    ['people', 'people.sms', 'bad-data-source'],
  ])('refuse %s from %s', async (name, file, code) => {
    const { path, options } = setUp();
    await expect(quadrille.addDataSource(path(file), { ...options, name })).rejects.toMatchObject({ code });
  });

  it('are replaced or removed under their graphs only by force, and under a cache never', async () => {
    const { path, options } = setUp();
    const add = (more) => quadrille.addDataSource({ 'csv.separator': ';' }, { ...options, name: 'crm', ...more });
    await quadrille.addDataSource(path('crm.properties'), options);
    await quadrille.addVirtualGraph([path('people.sms')], { ...options, dataSource: 'crm' });
    await expect(add({})).rejects.toMatchObject({ code: 'name-taken' });
    await expect(add({ overwrite: true })).rejects.toMatchObject({ code: 'in-use' });
    await add({ overwrite: true, force: true });
    expect((await registeredGraph('virtual://people', options)).properties).toEqual({ 'csv.separator': ';' });

    await expect(quadrille.removeDataSource('crm', options)).rejects.toThrow('virtual://people');
    await caches.put({ name: 'kept', graph: 'people', target: 'local', history: [] }, options);
    await expect(quadrille.removeDataSource('crm', { ...options, force: true })).rejects.toThrow('cache://kept');
    await expect(quadrille.removeVirtualGraph('people', options)).rejects.toThrow('cache://kept');
    await caches.remove('kept', options);
    expect(await quadrille.removeDataSource('crm', { ...options, force: true })).toEqual(['people']);
    expect(await quadrille.listVirtualGraphs(options)).toEqual([]);
  });
});

describe('virtual graphs', () => {
  it('keep a copy of the mapping and absolute inputs, and import by name', async () => {
    const { path, options } = setUp();
    const files = [path('people.sms'), path('people.csv')].map((file) => relative('.', file));
    await quadrille.addVirtualGraph(files, options);
    writeFileSync(path('people.sms'), 'changed');
    expect(await quadrille.virtualGraphMappings('people', { ...options, format: 'SMS' })).toBe(mapping);
    await expect(quadrille.virtualGraphMappings('people', { ...options, format: 'r2rml' })).rejects.toThrow('--format');
    expect(await quadrille.listVirtualGraphs(options)).toMatchObject([{ inputs: [path('people.csv')] }]);
    await quadrille.importVirtualGraph(path('out.nt'), 'virtual://people', options);
    expect(readFileSync(path('out.nt'), 'utf8')).toBe('<urn:p:1> <http://api.stardog.com/name> "Ann" .\n');
  });

  it('refuse a mapping with a syntax error, and a target outside --database', async () => {
    const { path, options } = setUp({ 'bad.sms': 'MAPPING FROM CSV {} TO {' });
    await expect(quadrille.addVirtualGraph([path('bad.sms')], options)).rejects.toMatchObject({ place: { line: 1 } });
    await quadrille.addVirtualGraph([path('people.sms'), path('people.csv')], { ...options, database: 'kg' });
    await expect(quadrille.importVirtualGraph('local', 'virtual://people', options)).rejects.toThrow('kg');
  });

  it('suggest the nearest name', async () => {
    const { path, options } = setUp();
    await quadrille.addVirtualGraph([path('people.sms'), path('people.csv')], options);
    await expect(registeredGraph('Poeple', options)).rejects.toMatchObject({
      hint: expect.stringContaining('"people"'),
    });
  });
});

describe('the catalog on disk', () => {
  it('loses no entry to writers that race', async () => {
    const { options } = setUp();
    const names = Array.from({ length: 12 }, (_, at) => `source${at}`).sort();
    await Promise.all(names.map((name) => dataSources.put({ name, properties: {} }, options)));
    expect((await dataSources.list(options)).map(({ name }) => name)).toEqual(names);
  });

  it('opens version 1', async () => {
    const { options } = setUp();
    cpSync('test/fixtures/stored/catalog-v1', options.home, { recursive: true });
    expect(await quadrille.virtualGraphProperties('people', options)).toEqual({
      'jdbc.url': 'jdbc:postgresql://localhost/crm',
      'jdbc.password': '***',
      base: 'http://example.com/',
    });
    expect(await caches.get('people', options)).toMatchObject({ graph: 'people', last: { triples: 2 } });
  });

  it.each([
    ['{"version":2,"entries":[]}', 'newer-format'],
    ['{"version":1,"entr', 'damaged-file'],
  ])('leaves %s as it is', async (text, code) => {
    const { options } = setUp();
    mkdirSync(join(options.home, 'catalog'), { recursive: true });
    writeFileSync(dataSources.path(options), text);
    await expect(dataSources.put({ name: 'a', properties: {} }, options)).rejects.toMatchObject({ code });
    expect(readFileSync(dataSources.path(options), 'utf8')).toBe(text);
  });
});

it("takes stardog-admin's command lines, and refuses Kerberos by name", async () => {
  const { path } = setUp();
  const login = ['-u', 'admin', '-p', 'admin'];
  const [added, refused] = await Promise.all([
    runCli([
      '--server',
      'http://localhost:5820',
      'virtual',
      'add',
      ...login,
      path('crm.properties'),
      path('people.sms'),
    ]),
    runCli(['--krb5', 'data-source', 'list']),
  ]);
  expect(added).toMatchObject({ status: 0, stderr: expect.stringContaining('virtual://crm') });
  expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining('--krb5') });
  expect((await runCli(['virtual', 'options', 'crm'])).stdout).toBe(crm.replace('hunter2', '***'));
});
