import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { describeError } from '../../src/errors/describe-error.js';
import { expandInputs } from '../../src/sources/bytes/expand-inputs.js';
import { describeFiles } from '../../src/sources/files/describe-files.js';
import { scratch } from '../support/scratch.js';
import { load, rowsOf, sharedEngine } from './load.js';

const failure = (...args) => load(...args).then(() => 'no error', describeError);
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');

describe('a file as people save it', () => {
  const clean = 'id,name\n1,Zoë\n2,"Smith, J"\n';
  it.each([
    ['clean', clean],
    ['a byte-order mark', `\ufeff${clean}`],
    ['a byte-order mark and a quoted header', '\ufeff"id","name"\n1,Zoë\n2,"Smith, J"'],
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['CR', clean.replaceAll('\n', '\r')],
    ['mixed line ends', 'id,name\r\n1,Zoë\n2,"Smith, J"\r'],
    ['semicolons', 'id;name\n1;Zoë\n2;Smith, J\n'],
    ['tabs', 'id\tname\n1\tZoë\n2\tSmith, J\n'],
    ['bars', 'id|name\n1|Zoë\n2|Smith, J\n'],
    ['a sep= line', 'sep=^\r\nid^name\r\n1^Zoë\r\n2^Smith, J\r\n'],
    ['titles', `Staff by name\n\n"Exported\ntoday",\n# note\n${clean}`],
    ['a title that is the name of a column', `name,\n${clean}`],
    ['blank rows', '\n \nid,name\n\n1,Zoë\n  \n,\n , \n,,,\n2,"Smith, J"\n\n\n'],
    ['rows of separators', 'id,name\n1,Zoë\n,\n"",""\n2,"Smith, J"\n,\n'],
    ['a trailing separator', 'id,name,\n1,Zoë,\n2,"Smith, J",\n'],
    ['a trailing separator in the header', 'id,name,\n1,Zoë\n2,"Smith, J"\n'],
    ['a trailing separator in the rows', 'id,name\n1,Zoë,\n2,"Smith, J",\n'],
    ['header case and spaces', ' ID ,Name\n1,Zoë\n2,"Smith, J"\n'],
    ['a space after each separator', 'id, name\n1, Zoë\n2, "Smith, J"\n'],
    ['a space after each separator, but not before a quote', 'id, name\n1, Zoë\n2,"Smith, J"\n'],
    ['spaces around quotes', '"id",  "name" \n1,Zoë\n2,  "Smith, J"  \n'],
    ['other columns, in another order', ',name,note,id\n0,Zoë,,1\n1,"Smith, J",x,2\n'],
    ['UTF-16', utf16(clean)],
    ['big-endian UTF-16', utf16(clean).swap16()],
    ['gzip', gzipSync(clean)],
    [
      'gzip of UTF-16, in two members',
      Buffer.concat([gzipSync(utf16(clean).subarray(0, 9)), gzipSync(utf16(clean).subarray(9))]),
    ],
  ])('%s', async (_, content) => {
    const { rows, numbers, rejects } = await load(content, ['id', 'name']);
    expect({ rows, numbers, rejects }).toEqual({
      rows: [
        ['1', 'Zoë'],
        ['2', 'Smith, J'],
      ],
      numbers: [1, 2],
      rejects: [],
    });
    expect(await rowsOf(content, ['name'])).toEqual([['Zoë'], ['Smith, J']]);
  });
});

it('takes no decimal commas for separators, with no mapping to name the columns', async () => {
  const path = scratch({ 'data.csv': 'Export;;\n\nNr;Betrag;Menge\n1;1,99;1\n2;2,99;2\n3;4,50;3\n' });
  const described = await describeFiles([path('data.csv')], { engine: await sharedEngine(), properties: {} });
  expect(described).toMatchObject({ names: ['Nr', 'Betrag', 'Menge'] });
});

describe('cells', () => {
  it.each([
    ['text is not taken for NULL', 'NA\nnan\nNULL', ['NA', 'nan', 'NULL']],
    ['a stray quote is kept', '5" nail\nbolt', ['5" nail', 'bolt']],
    ['quotes that do not enclose the cell are kept', '"Heavy" metal\n"a" "b"', ['"Heavy" metal', '"a" "b"']],
    ['quotes, backslashes and line breaks', '"a""b\\c\nd"\n"e\r\nf"\n"g\\"', ['a"b\\c\nd', 'e\r\nf', 'g\\']],
    ['spaces and zeros stay', ' 007 \n1.50', [' 007 ', '1.50']],
    ['an empty cell is unbound', '\n""', [null, null]],
  ])('%s', async (_, cells, expected) => {
    const lines = cells.split(/\n(?![df]")/).map((cell, at) => `${at},${cell}\n`);
    expect((await rowsOf(`id,v\n${lines.join('')}`, ['v'])).flat()).toEqual(expected);
  });

  it('counts a row whose needed cells are empty', async () => {
    expect((await load('a,b\n1,\n,\n2,x\n', ['b'])).numbers).toEqual([1, 2]);
    expect((await load('a,b\n1,\n,\n2,x\n', [])).numbers).toEqual([1, 2]);
  });
});

describe('properties', () => {
  it.each([
    [{ 'csv.separator': ':' }, 'a:b\nx,y:z\n', ['x,y', 'z']],
    [{ 'csv.separator': '\\t' }, 'a\tb\nx\ty\n', ['x', 'y']],
    [{ 'csv.separator': ' ' }, 'a b\n"x y" z\n', ['x y', 'z']],
    [{ 'csv.separator': '§' }, 'a§b\n©x§"y§"\n', ['©x', 'y§']],
    [{ 'csv.separator': '||' }, 'a||b\nx|y||z\n', ['x|y', 'z']],
    [{ 'csv.quote': "'" }, "a,b\n'x,''y''',\"z\"\n", ["x,'y'", '"z"']],
    [{ 'csv.quote': '' }, 'a,b\n"x,y"\n', ['"x', 'y"']],
    [{ 'csv.escape': '\\' }, 'a,b\n"x\\"y""\\\\",C:\\dir\\,z\n', ['x"y"\\', 'C:\\dir,z']],
    [{ 'csv.skip.empty': 'false' }, 'a,b,c\n"",,x\n', ['', null]],
    [{ 'csv.skip.empty': 'false' }, 'title\na,b,c\n"",,5"\n', ['', null]],
    [{ 'csv.null': 'NA' }, 'a,b\nNA,NAN\n', [null, 'NAN']],
    [{ 'csv.encoding': 'windows-1252' }, Buffer.from('a,b\n\x80,\xe9\n', 'latin1'), ['€', 'é']],
    [{ 'csv.encoding': 'windows-1252' }, '\ufeffa,b\n€,é\n', ['€', 'é']],
    [{ 'csv.encoding': 'utf-16le' }, Buffer.from('a,b\n€,é\n', 'utf16le'), ['€', 'é']],
  ])('%j', async (properties, content, row) => {
    expect(await rowsOf(content, ['a', 'b'], { properties })).toEqual([row]);
  });

  it('reads a header in the same encoding as the rows', async () => {
    const properties = { 'csv.encoding': 'windows-1252' };
    expect(await rowsOf(Buffer.from('a,\x80\n1,2\n', 'latin1'), ['€'], { properties })).toEqual([['2']]);
  });

  it('numbers the columns of a file without a header', async () => {
    const properties = { 'csv.header': 'false' };
    for (const content of ['1;0\nx;y\n', '\ufeff1,0\nx,y', 'sep=;\n1;0\nx;y\n']) {
      expect(await rowsOf(content, ['0', '1'], { properties })).toEqual([
        ['1', '0'],
        ['x', 'y'],
      ]);
    }
  });

  it("prefers the mapping's own, and passes on those for the planner", async () => {
    const properties = { 'csv.separator': ';', 'csv.decimal': ',', 'csv.date.format': 'dd/MM/yyyy' };
    const { table, rows } = await load('a:b\n1:2\n', ['b'], {
      properties,
      from: { kind: 'csv', properties: { 'csv.separator': ':' } },
    });
    expect([rows, table.decimalMark, table.dateFormat]).toEqual([[['2']], ',', 'dd/MM/yyyy']);
  });

  it.each([
    [{ 'csv.seperator': ';' }, 'Did you mean csv.separator?'],
    [{ 'csv.hash.function': 'MD5' }, 'Give SHA1'],
    [{ 'csv.header': 'no' }, 'true or false'],
    [{ 'csv.separator': '"' }, 'csv.separator cannot be'],
    [{ 'csv.encoding': 'klingon' }, 'csv.encoding cannot be "klingon"'],
  ])('refuses %j', async (properties, message) => {
    expect(await failure('a\n1\n', ['a'], { properties })).toContain(message);
  });
});

describe('malformed records', () => {
  it.each([
    ['3,x,y', 'has 3 cells, where the table has 2'],
    ['3', 'has 1 cell, where the table has 2'],
    ['3,"open', 'opens a quote'],
    ['3,"a, "b" c"', 'has text after a closing quote'],
    ['3,"a \\"b\\""', 'csv.escape'],
  ])('names the line of %s, and keeps the other rows and their numbers', async (value, reason) => {
    const { rows, numbers, rejects } = await load(`id,v\r\n1,"a\r\nb"\r\n\r\n2,c\r\n${value}\r\n4,"d"\r\n`, [
      'id',
      'v',
    ]);
    expect(rejects).toEqual([
      { file: expect.stringMatching(/data.csv$/), line: 6, row: 3, value, reason: expect.stringContaining(reason) },
    ]);
    expect([rows.map(([id]) => id), numbers]).toEqual([
      ['1', '2', '4'],
      [1, 2, 4],
    ]);
  });

  it('does not let an open quote swallow the rest of the file', async () => {
    const { rows, rejects } = await load('id,v\n1,"nail\n2,bolt\n', ['v']);
    expect([rows, rejects.map(({ line }) => line)]).toEqual([[['bolt']], [2]]);
  });

  it('stops where the sink throws', async () => {
    await expect(load('a,b\n1\n', ['a'], { reject: () => Promise.reject(new Error('stop')) })).rejects.toThrow('stop');
  });
});

describe('refusals', () => {
  it.each([
    [
      'bytes that are not UTF-8',
      Buffer.from('id,v,w\n1,a,b\n2,c,\xe9\n', 'latin1'),
      /not UTF-8[\s\S]*line 3[\s\S]*csv\.encoding/,
    ],
    ['a header that is not UTF-8', Buffer.from('\xe9,id\n', 'latin1'), /line 1[\s\S]*csv\.encoding/],
    ['UTF-16 without a mark', Buffer.from('id,v\n', 'utf16le'), /csv\.encoding=utf-16le/],
    ['a workbook', { 'book.xlsx': 'PK\x03\x04' }, /book\.xlsx is an Excel workbook \(\.xlsx\)/],
    ['a gzip file that is cut short', gzipSync('id,v\n1,a\n').subarray(0, -6), /damaged or cut short/],
    ['a tar archive', `${'t.csv'.padEnd(257, '\0')}ustar  \0`.padEnd(512, '\0').concat('id\n1\n'), /is a tar archive/],
    ['a packed tar archive', gzipSync(`${'t.csv'.padEnd(257, '\0')}ustar\x0000id\n1\n`), /is a tar archive/],
    ['an empty file', '', /data\.csv is empty/],
    ['a missing column', 'idd;v\n1;a\n', /header of .*data\.csv has "idd", "v"[\s\S]*Did you mean "idd"/],
    ['a name that is only a value', 'key,v\n1,a\nid,b\n2,c\n', /no such column/],
    ['a repeated name', 'id,id\n1,2\n', /column 1.*column 2/],
    ['two separators that both fit', 'a,id,b;id;c\n1,2,3;4;5\n', /"," and by ";"[\s\S]*csv\.separator/],
    ['too many columns', `id${',c'.repeat(16_384)}\n`, /16385 columns, and the limit is 16384/],
    ['a header without an end', `id,${'c'.repeat(2 ** 20)}`, /does not end within 1 MiB/],
  ])('%s', async (_, content, message) => {
    expect(await failure(content, ['id'])).toMatch(message);
  });
});

describe('several files', () => {
  const files = {
    'b.tsv': 'NAME\tid\nc\t3\n',
    'a.csv': 'id,name\n1,a\n2,b\n',
    'c.csv': '',
    'd.csv': 'id,name\n',
    'e [1].csv.gz': gzipSync('title\nid;note;name\n4;x;d,e\n'),
  };

  it('finds columns by name in each, and counts on in sorted order', async () => {
    const { rows, numbers, table } = await load(files, ['id', 'name', 'note?']);
    expect(rows).toEqual([
      ['1', 'a', null],
      ['2', 'b', null],
      ['3', 'c', null],
      ['4', 'd,e', 'x'],
    ]);
    expect(numbers).toEqual([1, 2, 3, 4]);
    expect(table.files.map(({ firstRow }) => firstRow)).toEqual([1, 3, 4, 4]);
  });

  it('names the file that lacks a column', async () => {
    expect(await failure({ 'a.csv': 'id,name\n', 'b.csv': 'id,title\n' }, ['id', 'name'])).toMatch(
      /b\.csv has "id", "title"/,
    );
  });

  it.each([0, 1, 3])('reads no more than a limit of %i', async (limit) => {
    expect(await rowsOf({ ...files, 'b.tsv': 'NAME\tid\nc\t3\nbad\n' }, ['id'], { limit })).toHaveLength(limit);
  });

  it('leaves the engine free to reorder rows', async () => {
    const kept = await (await sharedEngine()).query("SELECT current_setting('preserve_insertion_order') AS kept");
    expect(kept).toEqual([{ kept: 'false' }]);
  });
});

describe('expandInputs', () => {
  const path = scratch({ 'b.csv': '', 'a.csv': '', '[a].csv': '', 'deep/c.csv': '' });
  it('sorts matches and gives each once', async () => {
    expect(await expandInputs([path('b.csv'), path('**/?.csv')])).toEqual(['a.csv', 'b.csv', 'deep/c.csv'].map(path));
  });
  it('prefers a file to a glob', async () => {
    expect(await expandInputs([path('[a].csv')])).toEqual([path('[a].csv')]);
  });
  it.each([
    ['*.tsv', 'No file matches'],
    ['z.csv', 'There is no file'],
    ['deep', 'is a folder'],
  ])('refuses %s', async (name, message) => {
    await expect(expandInputs([path('a.csv'), path(name)])).rejects.toThrow(message);
  });
});

it('stops when the job is cancelled', async () => {
  const controller = new AbortController();
  const files = { 'a.csv': 'id\n1\n', 'b.csv': 'id\n2\n' };
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await expect(load(files, ['id'], options)).rejects.toMatchObject({ name: 'AbortError' });
});
