import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { addTarget, exportTarget, listTargets, query, rebalanceTarget, removeTarget } from '../../src/index.js';
import { assignNodes, nodesOf } from '../../src/writeback/shards/assign-nodes.js';
import { readShardTable } from '../../src/writeback/shards/shard-table.js';
import { scratch } from '../support/scratch.js';

const names = (count: number) => Array.from({ length: count }, (_, at) => `s${at}`);
const owners = (shards) => new Map(shards.flatMap((shard) => nodesOf(shard).map((node) => [node, shard.name])));

describe('assigning virtual nodes', () => {
  it('keeps shares equal, and moves a node only to a store that joins or from one that leaves', () => {
    let shards = assignNodes(['a']);
    for (const next of [[...'abc'], [...'abcd'], [...'dba'], [...'aeb'], names(256), names(255), names(7), names(8)]) {
      const [before, had] = [owners(shards), shards.map(({ name }) => name)];
      shards = assignNodes(next, shards);
      const sizes = shards.map((shard) => nodesOf(shard).length);
      expect([owners(shards).size, sizes.reduce((sum, size) => sum + size)]).toEqual([4096, 4096]);
      expect(Math.max(...sizes) - Math.min(...sizes)).toBeLessThanOrEqual(1);
      const moved = [...owners(shards)].filter(([node, name]) => before.get(node) !== name);
      expect(moved.filter(([node, name]) => had.includes(name) && next.includes(before.get(node)))).toEqual([]);
    }
  });
});

/** No store is asked anything. */
async function registered() {
  const path = scratch();
  const options = { home: path('home') };
  for (const [name, dataset] of Object.entries({ a: 'a', b: 'b', c: 'c', alias: 'a' })) {
    await addTarget(name, `http://127.0.0.1:9/${dataset}`, { ...options, kind: 'fuseki', check: false });
  }
  await addTarget('embedded', undefined, options);
  await addTarget('big', undefined, { ...options, shards: ['a', 'b'] });
  return { path, options };
}

describe('a sharded target', () => {
  it.each([
    [[]],
    [['a', 'a']],
    [['a', 'alias']],
    [['a', 'typo']],
    [['local']],
    [['embedded']],
    [['big']],
    [names(257)],
  ])('refuses bad shards (%#)', async (shards) => {
    const { options } = await registered();
    await expect(addTarget('other', undefined, { ...options, shards })).rejects.toMatchObject({ code: 'bad-shards' });
    await expect(rebalanceTarget('big', { ...options, shards })).rejects.toMatchObject({ code: 'bad-shards' });
  });

  it('never moves triples from a store to its other name', async () => {
    const { options } = await registered();
    await expect(rebalanceTarget('big', { ...options, shards: ['alias', 'b'] })).rejects.toThrow('the same store');
  });

  it('keeps its stores from being removed or pointed elsewhere', async () => {
    const { options } = await registered();
    const elsewhere = { ...options, kind: 'fuseki', check: false, overwrite: true } as const;
    await expect(removeTarget('a', { ...options, force: true })).rejects.toMatchObject({ code: 'in-use' });
    await expect(addTarget('a', 'http://127.0.0.1:9/new', elsewhere)).rejects.toMatchObject({ code: 'in-use' });
    await removeTarget('big', options);
    await removeTarget('a', options);
  });

  it('names its shards to a reader', async () => {
    const { path, options } = await registered();
    const refusal = { code: 'sharded-target', hint: expect.stringContaining('(a, b)') };
    await expect(query('big', 'ASK {}', options)).rejects.toMatchObject(refusal);
    await expect(exportTarget('big', path('out.nq'), options)).rejects.toMatchObject(refusal);
  });

  it('opens a table of version 1, keeps it from being lost, and refuses a newer one', async () => {
    const { path, options } = await registered();
    const file = path('home/shards/big/table.json');
    cpSync('test/fixtures/stored/shard-table-v1.json', file);
    const { shards, unfinished } = (await listTargets(options)).find(({ name }) => name === 'big');
    expect([shards.map(({ virtualNodes }) => virtualNodes), unfinished]).toEqual([[1366, 1365, 1365], 'rebalance']);
    expect(shards.reduce((sum, { triples }) => sum + triples, 0)).toBe(24);
    expect((await readShardTable('big', options)).round.writes.map(({ target }) => target.name)).toEqual(['a', 'b']);
    const inUse = { code: 'in-use' };
    await expect(removeTarget('big', options)).rejects.toMatchObject(inUse);
    await expect(addTarget('big', undefined, { ...options, shards: ['a'], overwrite: true })).rejects.toMatchObject(
      inUse,
    );
    writeFileSync(file, readFileSync(file, 'utf8').replace('"version": 1', '"version": 2'));
    await expect(readShardTable('big', options)).rejects.toMatchObject({ code: 'newer-format' });
  });
});
