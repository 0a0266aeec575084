import { parseLines } from 'dot-properties';
import fc from 'fast-check';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { parseProperties, readProperties, resolveSecrets } from '../../src/catalog/properties.js';
import { redactProperties, redactSecrets } from '../../src/errors/redact-secrets.js';
import { scratch } from '../support/scratch.js';

const reference = (name) => `\${${name}}`;

describe('properties files', () => {
  it.each([
    ['a=1\nb: 2\nc 3', { a: '1', b: '2', c: '3' }],
    ['# no\n! no\n\n  a = x#y', { a: 'x#y' }],
    ['jdbc.url=jdbc\\:mysql\\://h/d', { 'jdbc.url': 'jdbc:mysql://h/d' }],
    ['csv.separator=\\t', { 'csv.separator': '\t' }],
    ['csv.separator=\\ ', { 'csv.separator': ' ' }],
    ['csv.separator=; \t', { 'csv.separator': ';' }],
    ['a=x\\  ', { a: 'x ' }],
    ['a=x\\\\  ', { a: 'x\\' }],
    ['jdbc.password=ends in a blank ', { 'jdbc.password': 'ends in a blank ' }],
    ['a=1,\\\r\n   2\r\nb=\\u00e9\rc=', { a: '1,2', b: 'é', c: '' }],
    ['csv.separator=";" \ncsv.quote="\na=\\"x"', { 'csv.separator': ';', 'csv.quote': '"', a: '"x"' }],
    ['sql.schemas="Sales"\njdbc.password="x"', { 'sql.schemas': '"Sales"', 'jdbc.password': '"x"' }],
    ['a=1\na=2', { a: '2' }],
  ])('reads %j', (text, expected) => expect(parseProperties(text)).toEqual(expected));

  it('skips a byte-order mark, and refuses other encodings by name', async () => {
    const path = scratch({ 'bom.properties': '\ufeffa=é', 'old.properties': Buffer.from('a=é', 'latin1') });
    expect(await readProperties(path('bom.properties'))).toEqual({ a: 'é' });
    await expect(readProperties(path('old.properties'))).rejects.toMatchObject({ code: 'bad-encoding' });
  });

  it('gives back any keys and values that were written with escapes', () => {
    const escaped = (text) => text.replace(/\W/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
    const entries = fc.uniqueArray(
      fc.tuple(fc.string({ minLength: 1, unit: 'binary' }), fc.string({ unit: 'binary' })),
      {
        selector: ([key]) => key,
      },
    );
    const layout = fc.tuple(fc.constantFrom('=', ' = ', ':', '\t'), fc.constantFrom('\n', '\r\n', '\r', '\n# x\n\n'));
    fc.assert(
      fc.property(entries, layout, (pairs, [separator, end]) => {
        const text = pairs.map(([key, value]) => escaped(key) + separator + escaped(value) + end).join('');
        expect(parseProperties(text)).toEqual(Object.fromEntries(pairs));
      }),
      { seed: 3, numRuns: 500 },
    );
  });

  it('loses nothing but blanks at the end of a value, on any text', () => {
    const piece = fc.constantFrom(...'ab=: \t\\#!\nu0', '__proto__', '\\u0020', '\\\n', '\0', '😀');
    fc.assert(
      fc.property(fc.string({ unit: piece, maxLength: 40 }), (text) => {
        const read = parseProperties(text);
        const pairs = parseLines(text).filter(Array.isArray);
        expect(Object.getPrototypeOf(read)).toBe(Object.prototype);
        expect(Object.keys(read).sort()).toEqual([...new Set(pairs.map(([key]) => key))].sort());
        for (const [key, value] of new Map(pairs)) {
          expect(value.startsWith(read[key])).toBe(true);
          expect(value.slice(read[key].length)).toMatch(/^[ \t]*$/);
        }
      }),
      { seed: 4, numRuns: 5000 },
    );
  });
});

describe('secrets', () => {
  afterEach(() => vi.unstubAllEnvs());

  it('resolves references once, and leaves escaped ones', () => {
    vi.stubEnv('OUTER', `$& ${reference('INNER')}`);
    expect(resolveSecrets({ a: `x${reference('OUTER')}`, b: `$${reference('OUTER')}`, c: 'pa$$word' })).toEqual({
      a: `x$& ${reference('INNER')}`,
      b: reference('OUTER'),
      c: 'pa$$word',
    });
  });

  it.each(['NOT_SET_ANYWHERE', 'constructor'])('names the key and the missing variable %s', (name) => {
    expect(() => resolveSecrets({ 'jdbc.password': reference(name) })).toThrow(new RegExp(`jdbc.password.*${name}`));
  });

  it.each([
    ['postgresql://ann:hunter2@db/crm', 'postgresql://ann:***@db/crm'],
    ['postgresql://ann:h@n/t?r@db/crm', 'postgresql://ann:***@db/crm'],
    ['postgresql://ann:12/34@db/crm', 'postgresql://ann:***@db/crm'],
    ['jdbc:oracle:thin:ann/hunter2@db:1521/crm', 'jdbc:oracle:thin:ann/***@db:1521/crm'],
    ['jdbc:mysql://db:3306/crm?user=a@b&password=hunter2&x=1', 'jdbc:mysql://db:3306/crm?user=a@b&password=***&x=1'],
    ['jdbc:sqlserver://db;user=a;Password={a;b};x=1', 'jdbc:sqlserver://db;user=a;Password=***;x=1'],
    ['jdbc:spark://db:443/default;UID=token;PWD=dapi1', 'jdbc:spark://db:443/default;UID=token;PWD=***'],
    ['sc://db:443/;token=dapi1;use_ssl=true', 'sc://db:443/;token=***;use_ssl=true'],
    ['http://db:80/people/a@b.org', 'http://db:80/people/a@b.org'],
  ])('hides the password of %s', (url, shown) => expect(redactSecrets(`at ${url} now`)).toBe(`at ${shown} now`));

  it('hides a known secret wherever a message repeats it', () => {
    const properties = { 'jdbc.password': 'a b&c', 'jdbc.url': 'mysql://u:other-one@h/d' };
    expect(redactSecrets('a b&c, a%20b%26c, other-one', properties)).toBe('***, ***, ***');
  });

  it('hides secret properties, and no others', () => {
    const shown = { 'unique.key.sets': '(ID)', 'jdbc.username': 'ann', 'ext.password': reference('DB_PASSWORD') };
    const secret = [
      'jdbc.password',
      'stardog.external.aws.secret.key',
      'stardog.external.aws.session.token',
      'ext.PWD',
    ];
    const filled = (value) => Object.fromEntries(secret.map((key) => [key, value]));
    expect(redactProperties({ ...shown, ...filled('x') })).toEqual({ ...shown, ...filled('***') });
  });
});
