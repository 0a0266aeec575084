import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { Parser } from 'n3';
import { describe, expect, test } from 'vitest';
import { termText } from '../../src/rdf/term.js';
import { RdfReader } from '../../src/sources/rdf/rdf-reader.js';
import { linesOf, quadsOf, testEngine } from '../support/quads.js';
import { scratch } from '../support/scratch.js';

const engine = await testEngine();
const good = '<http://e/s> <http://e/p> "é" .';
const xsdString = '<http://www.w3.org/2001/XMLSchema#string>';

async function read(inputs, keepLabels = true) {
  const rejects = [];
  const reader = new RdfReader(engine, { reject: async (some) => void rejects.push(...some) });
  const work = async () => {
    const { relation, lines } = await reader.read(await reader.locate(inputs), { keepLabels });
    const split = await linesOf(engine, { relation });
    if (lines) expect((await engine.query(lines.relation)).map(({ line }) => line).sort()).toEqual(split);
    return split;
  };
  return { lines: await reader.attempt(work), rejects };
}

const readOne = (name, content) => read([scratch({ [name]: content })(name)]);

function asN3Reads(text, blankNodePrefix = '') {
  const term = ({ termType, value, language, datatype }) => {
    if (termType === 'Literal') return termText({ kind: 'literal', value, language, datatype: datatype.value });
    return { NamedNode: `<${value}>`, BlankNode: `_:${value}` }[termType];
  };
  const quads = new Parser({ format: 'N-Quads', blankNodePrefix }).parse(text);
  return quads
    .map((q) => `${[q.subject, q.predicate, q.object, q.graph].map(term).filter(Boolean).join(' ')} .`)
    .sort();
}

describe('N-Triples and N-Quads', () => {
  test('every spelling is read as n3 reads it', async () => {
    const text = (...pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 5 }).map((some) => some.join(''));
    const iri = text('a', 'é', '\\u00E9', '\\U0001F600', '#string', '.', '_:').map((end) => `<http://e/${end}>`);
    const node = fc.oneof(iri, fc.constantFrom('_:a', '_:a.b', '_:é-1', '_:0'));
    const escapes = [
      '\\"',
      '\\\\',
      '\\n',
      '\\r',
      '\\t',
      '\\b',
      '\\f',
      "\\'",
      '\\u0022',
      '\\u005C',
      '\\u000a',
      '\\U0001f600',
      '\\u0000',
    ];
    const body = text(
      'a',
      ' ',
      '\t',
      '😀',
      ' .',
      '#',
      '<http://e/g>',
      '@EN',
      ' _:a',
      'u0041',
      `^^${xsdString} `,
      ...escapes,
    );
    const annotation = fc.constantFrom(
      '',
      '',
      '@en',
      '@EN-Gb',
      `^^${xsdString}`,
      '^^<http://e/\\u0074>',
      '^^<http://e/T>',
    );
    const literal = fc.tuple(body, annotation).map(([inner, after]) => `"${inner}"${after}`);
    const gap = fc.constantFrom(' ', ' ', ' ', '\t', '  ');
    const line = fc
      .tuple(
        node,
        iri,
        fc.oneof(node, literal, literal),
        fc.option(node, { freq: 2 }),
        gap,
        fc.constantFrom('', '', ' # "x" <e:y> .'),
      )
      .map(([s, p, o, g, space, comment]) => `${[s, p, o, g, '.'].filter(Boolean).join(space)}${comment}`);
    const lines = fc.sample(
      fc.oneof({ weight: 20, arbitrary: line }, { weight: 1, arbitrary: fc.constantFrom('', ' ', '# c') }),
      { seed: 3, numRuns: 4000 },
    );
    const document = lines.join('\n');
    expect(await readOne('a.nq', document)).toEqual({ lines: asN3Reads(document), rejects: [] });
    const scoped = await read([scratch({ 'a.nq': document })('a.nq')], false);
    expect(scoped.lines).toEqual(asN3Reads(document, /_:(f[\da-f]{16}_)/.exec(scoped.lines.join())[1]));
  });

  test.each([
    ['a.nt', `\n${good}\n`],
    ['a.nt.gz', ''],
  ])('one odd line among canonical ones is respelled or rejected, in %s', async (name, after) => {
    const pack = name.endsWith('.gz') ? gzipSync : (text) => text;
    const among = (line) => readOne(name, pack(`${good}\n`.repeat(1900) + line + after));
    const odd = ['"\\u00E9"', '"é"@EN', '"\\t"', ' "é"', '_:é', `"é"^^${xsdString}`, '"é" . # .'];
    const bad = ['"\\q"', '<e:{>', '"a" "b"', '_:.', '<e:o> <e:g>', '"\\u12"', '"a\rb"'];
    for (const line of odd.map((object) => `<e:s> <e:p> ${object} .`)) {
      const { lines, rejects } = await among(line);
      expect([lines.filter((one) => one !== good), rejects]).toEqual([asN3Reads(line), []]);
    }
    for (const object of bad) {
      const { lines, rejects } = await among(`<e:s> <e:p> ${object} .`);
      expect([new Set(lines), rejects[0].line]).toEqual([new Set([good]), 1901]);
    }
  });

  test('terms need no space between them, and a surrogate pair is one character', async () => {
    const { lines } = await readOne('a.nt', '<e:s><e:p>"\\uD83D\\uDE00" ^^ <e:t>.\n_:a<e:p>_:b.');
    expect(lines).toEqual(['<e:s> <e:p> "😀"^^<e:t> .', '_:a <e:p> _:b .']);
  });

  test.each([
    ['CRLF and a byte-order mark', `\uFEFF${good}\r\n${good}\r\n${good}`],
    ['CR', `${good}\r${good}\r${good}\r`],
    ['mixed line ends', `${good}\n${good}\r${good}\r\n`],
    ['joined files', `\uFEFF${good}\r\n\uFEFF${good}\n${good}\n`],
  ])('%s', async (_, content) => {
    expect(await readOne('a.nt', content)).toEqual({ lines: [good, good, good], rejects: [] });
  });

  test('raw control characters and noncharacters are kept', async () => {
    const line = '<e:s> <e:p> "a\0\x01\u{10FFFF}b" .';
    expect(await readOne('a.nt', line)).toEqual({ lines: [line], rejects: [] });
  });

  test('each bad line is rejected with its number, and the rest is kept', async () => {
    const bad = [
      '<e:s> <e:p> "open .',
      '<e:s> <e:p> <e:o>',
      '<relative> <e:p> <e:o> .',
      '<e:a b> <e:p> <e:o> .',
      '"s" <e:p> <e:o> .',
      '<e:s> <e:p> "\\q" .',
      '<e:s> <e:p> "\\uD800" .',
      '<e:s> <e:p> "\\U00110000" .',
      '<e:s> <e:p> <e:o\\u003E\\u0020\\u003Ce:g> .',
      '<e:s> <e:p> "a"^^<e:\\u0020t> .',
      '<e:s> <e:p> <e:o> <e:g> .',
    ];
    const { lines, rejects } = await readOne('a.nt', [good, '', ...bad, good].join('\r\n'));
    expect(lines).toEqual([good, good]);
    expect(rejects.map(({ line, value }) => [line, value])).toEqual(bad.map((value, at) => [at + 3, value]));
    expect(rejects.at(-1)).toMatchObject({
      file: expect.stringMatching(/a\.nt$/),
      reason: 'names a graph, which N-Triples cannot hold',
    });
  });

  test('a line that is not UTF-8, or is too long, spoils no other', async () => {
    const long = `<e:s> <e:p> "${'x'.repeat(9e6)}" .\n`;
    const content = Buffer.concat([Buffer.from(`${good}\n`, 'latin1'), Buffer.from(`${long}${good}\n`)]);
    const { lines, rejects } = await readOne('a.nt', content);
    expect(lines).toEqual([good]);
    expect(rejects.map(({ line, reason }) => `${line} ${reason}`)).toEqual([
      expect.stringMatching(/^1 is not UTF-8/),
      expect.stringMatching(/^2 .*8 MiB/),
    ]);
  });
});

describe('documents', () => {
  const xmlStart = '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">';
  const nestedEntities = Array.from(
    { length: 10 },
    (_, n) => `<!ENTITY a${n} "${n ? `&a${n - 1};`.repeat(10) : 'a'}">`,
  ).join('');

  test('RDF/XML can have entities, and comments at either end', async () => {
    const entities = '<!DOCTYPE r [<!ENTITY e "http://e/"> <!ENTITY s "&e;s">]>';
    const body = '<r:Description r:about="&s;"><p xmlns="http://e/">é</p></r:Description>';
    expect(
      (await readOne('a.owl', `<!-- <x> -->${entities}${xmlStart}${body}</r:RDF >\n<!-- </y> -->\n`)).lines,
    ).toEqual([good]);
  });

  const expected = ['<http://e/s> <http://e/p> "01"^^<http://www.w3.org/2001/XMLSchema#integer> .'];
  test.each([
    ['a.ttl', '\uFEFF@prefix e: <http://e/> . e:s e:p 01 .'],
    ['a.trig', 'BASE <http://e/> { <s> <p> 01 }'],
    [
      'a.rdf',
      '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><r:Description r:about="http://e/s"><p xmlns="http://e/" r:datatype="http://www.w3.org/2001/XMLSchema#integer">01</p></r:Description></r:RDF>',
    ],
    [
      'a.jsonld',
      '{"@context":{"p":{"@id":"http://e/p","@type":"http://www.w3.org/2001/XMLSchema#integer"}},"@id":"http://e/s","p":"01"}',
    ],
  ])('%s keeps a literal as written', async (name, content) => {
    expect(await readOne(name, content)).toEqual({ lines: expected, rejects: [] });
  });

  test.each([
    ['a.ttl', `${good}\n<e:s> nope:p 1 .`, { code: 'rdf-syntax', place: { line: 2 } }],
    ['a.ttl', `${good}\n<e:s> <e:p>`, { code: 'rdf-syntax' }],
    ['a.ttl', Buffer.from(good, 'latin1'), { code: 'rdf-syntax' }],
    ['a.ttl', '<e:s> <e:p> <<( <e:s> <e:p> 1 )>> .', { code: 'rdf-syntax' }],
    ['a.rdf', `${xmlStart}<r:Description r:about="e:s"><p xmlns="e:">1</p></r:Description>`, { code: 'rdf-syntax' }],
    [
      'a.rdf',
      `<!DOCTYPE r [${nestedEntities}]>${xmlStart}</r:RDF>`,
      { message: expect.stringContaining('the entity a4') },
    ],
    ['a.ttl', '@prefix e: <://e/> .', { message: expect.stringContaining('Invalid IRI') }],
    ['a.jsonld', '{"@id":', { code: 'rdf-syntax' }],
    ['a.nt', Buffer.from(`\uFEFF${good}`, 'utf16le'), { code: 'bad-encoding' }],
    ['a.txt', good, { code: 'unknown-rdf-format' }],
  ])('%s is refused (%#)', async (name, content, error) => {
    await expect(readOne(name, content)).rejects.toMatchObject(error);
  });
});

describe('inputs', () => {
  const many = Array.from({ length: 3000 }, (_, n) => `<e:s> <e:p> "${(n * 7919) % 10007}" .`).sort();
  const packed = async (ending) => {
    const text = `${many.join('\n')}\n`;
    if (ending === 'gz') return gzipSync(text);
    if (ending === 'bz2') return execFileSync('bzip2', { input: text });
    const file = scratch()('a');
    await engine.writeLines(`SELECT '${text.trim()}'`, file, 'zstd');
    return readFileSync(file);
  };

  test.each(['nt.gz', 'nt.bz2', 'nt.zst', 'ttl.gz', 'ttl.bz2', 'ttl.zst'])(
    '.%s is read whole, or refused when cut',
    async (ending) => {
      const bytes = await packed(ending.split('.')[1]);
      expect((await readOne(`a.${ending}`, Buffer.concat([bytes, bytes]))).lines).toEqual(
        many.flatMap((line) => [line, line]),
      );
      for (const length of [bytes.length >> 1, bytes.length - 3, 12]) {
        await expect(readOne(`a.${ending}`, bytes.subarray(0, length)), `${length}`).rejects.toMatchObject({
          code: 'damaged-file',
        });
      }
    },
  );

  test('a gzip file with one wrong bit is refused', async () => {
    const bytes = gzipSync(good, { level: 0 });
    bytes[bytes.indexOf('/s>') + 1] ^= 1;
    await expect(readOne('a.nt.gz', bytes)).rejects.toMatchObject({ code: 'damaged-file' });
  });

  test('blank nodes of different files stay apart', async () => {
    const line = '_:a <e:p> _:a .';
    const path = scratch({ 'a.nt': line, 'b.nt': line, 'c.ttl': `${line} [] <e:p> _:n3-0 .` });
    await engine.snapshot(quadsOf(engine, [['_:a', '<e:p>', '_:a']]), path('snapshot'));
    const { lines } = await read([path('*.nt'), path('c.ttl'), path('snapshot')], false);
    expect(new Set(lines.flatMap((one) => one.match(/_:\S+/g))).size).toBe(6);
    expect(lines.filter((one) => /^(\S+) <e:p> \1 /.test(one))).toHaveLength(4);
  });

  test('a format can be named, and an empty file has no quads', async () => {
    const path = scratch({ 'x[1]': good, 'empty.nt': '', 'empty.ttl': '' });
    writeFileSync(path('x1'), 'not this');
    expect((await read([`.nt:${path('x[1]')}`, path('empty.*')])).lines).toEqual([good]);
  });

  test('a URL is read by its media type, and its secrets are never shown', async () => {
    const server = createServer((request, response) => {
      response
        .writeHead(request.url === '/doc' ? 200 : 404, { 'Content-Type': 'text/turtle' })
        .end('<#s> <e:p> <e:o> .');
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const host = `127.0.0.1:${server.address().port}`;
    try {
      expect((await read([`http://${host}/doc`])).lines).toEqual([`<http://${host}/doc#s> <e:p> <e:o> .`]);
      await expect(read([`http://me:secret@${host}/gone.nt?key=secret`])).rejects.toThrow(
        `http://${host}/gone.nt could not be downloaded`,
      );
    } finally {
      server.close().closeAllConnections();
    }
  });
});
