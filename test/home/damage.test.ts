import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { runJob } from '../../src/commands/run-job.js';
import * as quadrille from '../../src/index.js';
import { scratch } from '../support/scratch.js';

const finish = async (home: string) =>
  (
    await runJob({ operation: 'Test', subject: '' }, { home }, async () => ({
      rows: 0,
      triples: 0,
      skipped: 0,
      runs: [],
    }))
  ).job;

describe('the jobs', () => {
  const later = `QuadrilleTest${Date.now() + 3600_000}`;

  it('do not count one that was killed before its journal, whose folders are pruned', async () => {
    const home = scratch()();
    const name = await finish(home);
    const folders = ['jobs', 'unfinished', 'spool'].map((kind) => join(home, kind, later));
    for (const folder of folders) mkdirSync(folder);
    expect(await quadrille.listJobs({ home, limit: 1 })).toMatchObject([{ name }]);
    expect(await quadrille.pruneJobs({ home })).toEqual([name]);
    expect(folders.filter(existsSync)).toEqual([]);
  });

  it.each([
    ['', 'damaged-file'],
    ['{"version": 1, "na', 'damaged-file'],
    ['null', 'damaged-file'],
    ['{"version": 1}', 'damaged-file'],
    ['{"version": 2}', 'newer-format'],
  ])('are listed and pruned beside the journal %j', async (text, code) => {
    const home = scratch({ [`jobs/${later}/journal.json`]: text })();
    const name = await finish(home);
    expect(await quadrille.listJobs({ home })).toMatchObject([
      { name: later, state: 'unreadable', error: { code, message: expect.stringContaining('journal.json') } },
      { name, state: 'done' },
    ]);
    await quadrille.pruneJobs({ home });
    expect(readdirSync(join(home, 'jobs'))).toEqual(code === 'newer-format' ? [later] : []);
  });
});

describe('the catalog', () => {
  const sections = {
    'data-sources': [quadrille.listDataSources, { properties: {} }, { properties: { password: ['hunter2'] } }],
    'virtual-graphs': [quadrille.listVirtualGraphs, { properties: {}, inputs: [] }, { properties: {} }],
    targets: [quadrille.listTargets, {}, { kind: 'fuseki', password: 'hunter2' }],
    caches: [(options) => quadrille.cacheStatus([], options), { graph: 'g', target: 't', history: [] }, { graph: 'g' }],
  } as const;
  const homeWith = (section: string, entries: unknown) =>
    scratch({ [`catalog/${section}.json`]: JSON.stringify({ version: 1, entries }) })();

  it.each(Object.keys(sections))('lists the %s that are whole, and names the others', async (section) => {
    const [list, whole, broken] = sections[section];
    const home = homeWith(section, [null, { name: 'bad', ...broken }, { name: 'good', ...whole }]);
    const told = [];
    const listed = await list({ home, onDamaged: (error) => told.push(quadrille.describeError(error)) });
    expect(listed.map(({ name }) => name.replace('cache://', '')).filter((name) => name !== 'local')).toEqual(['good']);
    expect(told).toEqual([expect.stringContaining('number 1 is damaged'), expect.stringContaining('"bad" is damaged')]);
    expect(String(told)).not.toContain('hunter2');
  });

  it('warns where nobody listens, refuses a damaged entry by name, and keeps it through other changes', async () => {
    const damaged = [null, { name: 'bad' }];
    const home = homeWith('data-sources', damaged);
    const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => {});
    await quadrille.addDataSource('mysql://bob@127.0.0.1/shop', { home, name: 'shop' });
    expect(await quadrille.listDataSources({ home })).toMatchObject([{ name: 'shop' }]);
    expect(warn).toHaveBeenCalledTimes(2);
    warn.mockRestore();
    await expect(quadrille.testDataSource('bad', { home })).rejects.toMatchObject({ code: 'damaged-entry' });
    await quadrille.removeDataSource('shop', { home });
    expect(JSON.parse(readFileSync(join(home, 'catalog/data-sources.json'), 'utf8')).entries).toEqual(damaged);
  });

  it('never takes a file without entries for an empty one', () =>
    expect(quadrille.addTarget('t', undefined, { home: homeWith('targets', undefined) })).rejects.toMatchObject({
      code: 'damaged-file',
    }));

  it('lists the other targets beside a damaged shard table', async () => {
    const home = homeWith('targets', [{ name: 'big', sharded: true }, { name: 'good' }]);
    mkdirSync(join(home, 'shards/big'), { recursive: true });
    writeFileSync(join(home, 'shards/big/table.json'), '{"version": 1}');
    const onDamaged = vi.fn();
    expect(await quadrille.listTargets({ home, onDamaged })).toMatchObject([{ name: 'local' }, { name: 'good' }]);
    expect(onDamaged.mock.calls).toMatchObject([[{ code: 'damaged-file' }]]);
  });
});
