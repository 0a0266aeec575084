import { beforeAll, describe, expect, it } from 'vitest';
import { postgres } from '../services/postgres.js';
import { available } from '../services/service.js';
import { imported, sms } from '../spark/compute.js';
import { loadAll, readOf, useServer } from './load.js';
import { guardedTables } from './servers.js';

describe.runIf(await available(postgres))('row-level security', () => {
  const server = useServer(postgres);
  let owner: Record<string, string>;
  let reader: Record<string, string>;
  beforeAll(async () => {
    owner = (await server.createDatabase(guardedTables)).properties;
    reader = { ...owner, 'jdbc.username': 'reader' };
  });
  const noticesOf = async (properties, ...sources: string[]) => {
    const notices: string[] = [];
    const reads = sources.map((source, at) => readOf(source, ['n'], at));
    const loaded = await loadAll(properties, reads, { onNotice: (message) => notices.push(message) });
    return { notices, counts: loaded.map(({ rows }) => rows.length) };
  };

  it.each([
    'guarded',
    'as_reader',
    'SELECT n FROM open WHERE n IN (SELECT n FROM guarded)',
    'SELECT n FROM guarded_rows()',
  ])('is noticed in %s', async (source) => {
    const { notices, counts } = await noticesOf(reader, source);
    expect(counts).toEqual([1]);
    expect(notices).toEqual([expect.stringContaining('Row-level security applies to "guarded" (mapping m0)')]);
  });

  it("is noticed for an owner under another's view", async () => {
    expect(await noticesOf(owner, 'as_reader')).toEqual({ counts: [1], notices: [expect.any(String)] });
  });

  it('is not noticed where it does not apply', async () => {
    expect(await noticesOf(reader, 'open', 'as_owner')).toEqual({ counts: [2, 2], notices: [] });
    expect(await noticesOf(owner, 'guarded')).toEqual({ counts: [2], notices: [] });
  });

  it('gives one notice for a job', async () => {
    const text = ['guarded', 'open', 'as_reader'].map((from) =>
      sms(`SQL { SELECT n FROM ${from} }`, ':s :p ?n', '', from),
    );
    const { notices } = await imported({ mapping: { text: text.join('\n') }, properties: reader });
    expect(notices).toEqual([expect.stringMatching(/"guarded" \(mapping \S*guarded\S* and 1 more\)/)]);
  });
});
