import { describe, expect, it } from 'vitest';
import { generateMapping } from '../../src/index.js';
import { inputFile, readChunks } from '../../src/sources/bytes/input-file.js';
import { importToText } from '../support/fixtures.js';
import { packers } from '../support/packers.js';
import { scratch } from '../support/scratch.js';
import { rowsOf, sample } from './load.js';

const rows = Array.from({ length: 3000 }, (_, at) => [`${at}`, `é${(at * 7919) % 10007}`.repeat(10)]);
const objects = rows.map(([id, v]) => JSON.stringify({ id, v }));
const asJson = rows.map((row) => row.map((cell) => `s${cell}`));
const formats = [
  ['csv', `id,v\n${rows.join('\n')}\n`, {}, rows],
  ['tsv', `id\tv\n${rows.map((row) => row.join('\t')).join('\n')}`, {}, rows],
  ['jsonl', `${objects.join('\n')}\n`, sample({ id: '?id', v: '?v' }), asJson],
  ['json', `[${objects.join(',\n')}]`, sample([{ id: '?id', v: '?v' }]), asJson],
] as const;

async function unpacked(bytes: Uint8Array): Promise<Buffer> {
  const chunks = [];
  for await (const chunk of readChunks(inputFile(scratch({ a: bytes })('a')))) chunks.push(chunk);
  return Buffer.concat(chunks);
}

describe.each(Object.entries(packers))('.%s', (ending, pack) => {
  it.each(formats)('%s is read whole, or refused when cut', async (format, text, options, expected) => {
    const read = (bytes: Uint8Array) => rowsOf({ [`a.${format}.${ending}`]: bytes }, ['id', 'v'], options);
    const bytes = Buffer.concat([pack(text.slice(0, 1000)), pack(text.slice(1000))]);
    expect(await read(bytes)).toEqual(expected);
    for (const length of [12, bytes.length >> 1, bytes.length - 3]) {
      await expect(read(bytes.subarray(0, length)), `${length}`).rejects.toMatchObject({ code: 'damaged-file' });
    }
  });

  it('is told by its first bytes, and may hold nothing', async () => {
    expect(await rowsOf({ 'a.csv': pack('id\n1\n'), 'b.csv': pack('') }, ['id'])).toEqual([['1']]);
  });

  it('leaves the name to say what the content is', async () => {
    const path = scratch({ [`a.json.${ending}`]: pack('[{"v":"x"}]') })(`a.json.${ending}`);
    expect(await generateMapping([path])).toContain('FROM JSON');
    const text = `@prefix rml: <http://w3id.org/rml/> .
      <urn:m> rml:logicalSource [ rml:source "${path}" ; rml:iterator "$[*]" ] ; rml:subject <urn:s> ;
      rml:predicateObjectMap [ rml:predicate <urn:p> ; rml:objectMap [ rml:reference "v" ] ] .`;
    expect((await importToText({ mapping: { text } })).text).toBe('<urn:s> <urn:p> "x" .\n');
  });
});

describe('zstd', () => {
  it('agrees with the checksums of the reference program, at every length of a last stripe', async () => {
    const texts = [...Array(70).keys(), 131_073, 300_001].map((length) => formats[3][1].slice(0, length));
    expect(String(await unpacked(Buffer.concat(texts.map((text) => packers.zst(text)))))).toBe(texts.join(''));
  });

  it('refuses a file with one wrong bit', async () => {
    const bytes = packers.zst('id,v\n1,a\n');
    bytes[bytes.indexOf('1,a')] ^= 2;
    await expect(unpacked(bytes)).rejects.toMatchObject({ code: 'damaged-file' });
  });

  it('refuses a long window that no checksum confirms', async () => {
    const bytes = packers.zst(Buffer.alloc(2 ** 25 + 1), '--long=26', '--no-check');
    await expect(unpacked(bytes)).rejects.toMatchObject({ code: 'unsupported-file' });
  });
});
