import {
  appendFileSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import { DuckdbEngine } from '../../src/compute/local/duckdb-engine.js';
import { importVirtualGraph, pipe } from '../../src/index.js';
import { scratch } from '../support/scratch.js';

const longAgo = new Date('2020-01-01');
const csv = 'MAPPING FROM CSV {} TO { <urn:s> <urn:p> ?v } WHERE {}';
const json = 'MAPPING FROM JSON { { "v": "?v" } } TO { <urn:s> <urn:p> ?v } WHERE {}';
const triple = '<urn:s> <urn:p> "old" .\n';

const formats: [name: string, content: string | Buffer, mapping?: string][] = [
  ['plain.csv', 'v\nold\n', csv],
  ['titled.csv', 'Report\n\nid,v\n1,old\n', csv],
  ['packed.csv.gz', gzipSync('v\nold\n'), csv],
  ['data.json', '[\n{"v":"old"}]', json],
  ['data.jsonl', '{"v":"old"}\n{"v":"old"}\n', json],
  ['data.parquet', readFileSync(new URL('names-and-nesting.parquet', import.meta.url)), csv],
  ['data.nt', triple],
  ['data.nt.gz', gzipSync(triple)],
  ['data.ttl', triple],
];

const changes: Record<string, (path: string) => void> = {
  'rewritten in place, with its size and its time kept': (path) => {
    writeFileSync(path, readFileSync(path, 'latin1').replace('old', 'new'), { encoding: 'latin1', flag: 'r+' });
    utimesSync(path, longAgo, longAgo);
  },
  truncated: (path) => truncateSync(path, statSync(path).size - 3),
  'appended to': (path) => appendFileSync(path, '\n'),
  replaced: (path) => {
    writeFileSync(`${path}.new`, readFileSync(path));
    renameSync(`${path}.new`, path);
  },
  removed: (path) => rmSync(path),
};

/** Calls `change` once: as the engine first stores or writes rows, or when it has done so. */
function during(change: () => void, when: 'before' | 'after') {
  const spies = (['store', 'writeParquet', 'writeLines'] as const).map((method) => {
    const original = DuckdbEngine.prototype[method];
    return vi.spyOn(DuckdbEngine.prototype, method).mockImplementation(async function (...args) {
      for (const spy of spies) spy.mockRestore();
      if (when === 'before') change();
      const result = await original.apply(this, args);
      if (when === 'after') change();
      return result;
    });
  });
}

function filesOf(name: string, content: string | Buffer, mapping = '') {
  const path = scratch({ [name]: content, 'map.sms': mapping, 'out.nt': 'kept\n' });
  utimesSync(path(name), longAgo, longAgo);
  return path;
}

describe('a file that changes while it is read', () => {
  // Every format meets two of the changes, and every change at least three formats.
  const kinds = Object.keys(changes);
  const cases = formats.flatMap((format, at) =>
    (['before', 'after'] as const).map((when, step) => [
      format[0],
      kinds[(2 * at + step) % kinds.length],
      when,
      format,
    ]),
  );

  it.each(cases)('fails the import: %s is %s', async (name, change, when, [, content, mapping]) => {
    const path = filesOf(name, content, mapping);
    during(() => changes[change](path(name)), when);
    const files = [...(mapping ? [path('map.sms')] : []), path(name)];
    await expect(importVirtualGraph(path('out.nt'), files, { removeAll: true })).rejects.toMatchObject({
      code: 'source-changed',
      message: expect.stringContaining(name),
    });
    expect(readFileSync(path('out.nt'), 'utf8')).toBe('kept\n');
  });

  it.each(kinds)('fails a pipeline that writes as it reads: it is %s', async (change) => {
    const path = filesOf('data.nt', triple);
    during(() => changes[change](path('data.nt')), 'after');
    const job = pipe(['@read', path('data.nt'), '@write', path('out.nt')], { removeAll: true });
    await expect(job).rejects.toMatchObject({ code: 'source-changed' });
    expect(readFileSync(path('out.nt'), 'utf8')).toBe('kept\n');
  });

  it('fails between two reads of it', async () => {
    const sample = (key: string) => `MAPPING FROM JSON { { "${key}": "?v" } } TO { <urn:s> <urn:p> ?v } WHERE {}`;
    const path = filesOf('data.json', '{"a":"old","b":"old"}', `${sample('a')} ; ${sample('b')}`);
    const onEvent = vi.fn().mockImplementation(({ done }) => {
      if (!done) return;
      onEvent.mockReset();
      writeFileSync(path('data.json'), '{"a":"new","b":"new"}');
    });
    const job = importVirtualGraph(path('new.nt'), [path('map.sms'), path('data.json')], { onEvent });
    await expect(job).rejects.toMatchObject({ code: 'source-changed' });
  });

  it('may change once it has been read', async () => {
    const path = filesOf('data.csv', 'v\nold\n', csv);
    const onEvent = ({ phase }) => phase === 'converting' && writeFileSync(path('data.csv'), 'v\nnew\n');
    await importVirtualGraph(path('new.nt'), [path('map.sms'), path('data.csv')], { onEvent });
    expect(readFileSync(path('new.nt'), 'utf8')).toBe(triple);
  });
});
