import fc from 'fast-check';
import { expect, it } from 'vitest';
import { JsonScanner } from '../../src/sources/files/json/json-scanner.js';
import { JsonFault } from '../../src/sources/files/json/json-tokens.js';
import { pathExtraction } from '../../src/sources/files/json/path-extraction.js';
import { Position } from '../../src/sources/files/json/path-matcher.js';
import { RowCollector } from '../../src/sources/files/json/row-collector.js';
import { needsOf, rowsOf, sample } from './load.js';

const seed = 7;

/** Whether the scanner takes the text, when it gets it in two blocks. */
function accepts(text: string, cut: number) {
  const extraction = pathExtraction('$[*]', needsOf(['a', '*.b']));
  const rows = new RowCollector(extraction, '', Number.POSITIVE_INFINITY);
  const scanner = new JsonScanner(new Position([extraction.root], new Map()), rows);
  const bytes = Buffer.from(`${text}\n`);
  try {
    rows.bytes = bytes.subarray(0, cut % bytes.length);
    rows.bytes = bytes.subarray(scanner.scan(rows.bytes, 0, rows.bytes.length));
    return scanner.scan(rows.bytes, 0, rows.bytes.length) === rows.bytes.length && scanner.isBetweenValues;
  } catch (error) {
    if (error instanceof JsonFault) return false;
    throw error;
  }
}

it('accepts what JSON.parse accepts, wherever a block ends', () => {
  const edit = fc.constantFrom('', '', '', ...',:"\\{}[]-+.e0 \tu\0', '\\u00e9', '\\u12', 'tru', '1e5', '"a":');
  fc.assert(
    fc.property(fc.json({ maxDepth: 2 }), edit, fc.nat(), fc.nat(1), fc.nat(), (json, insert, place, removed, cut) => {
      const at = place % json.length;
      const text = `[{"a":${json.slice(0, at)}${insert}${json.slice(at + removed)}}]`;
      // Several top-level values are a stream to us, and an error to JSON.parse.
      fc.pre(!/\}\].*[^\]}]/.test(text.slice(0, -2)));
      let isValid = true;
      try {
        JSON.parse(text);
      } catch {
        isValid = false;
      }
      expect(accepts(text, cut), text).toBe(isValid);
    }),
    { seed, numRuns: 30_000 },
  );
});

it('gives each rule the values that the full product of the arrays would', async () => {
  const few = (item) => fc.array(item, { maxLength: 3 });
  const number = fc.nat(99);
  const document = fc.record({
    id: number,
    a: few(number),
    b: few(fc.record({ n: number, c: few(number), d: few(number) })),
    e: few(number),
  });
  const shape = { id: '?id', a: ['?a'], b: [{ n: '?n', c: ['?c'], d: ['?d'] }], e: ['?e'] };
  const names = ['id', 'a', 'n', 'c', 'd', 'e'];
  const each = (items, none = null) => (items.length > 0 ? items : [none]);
  const product = ({ id, a, b, e }) =>
    each(a).flatMap((one) =>
      each(b, { n: null, c: [], d: [] }).flatMap(({ n, c, d }) =>
        each(c).flatMap((two) => each(d).flatMap((three) => each(e).map((four) => [id, one, n, two, three, four]))),
      ),
    );
  const seenBy = (rule, rows) => new Set(rows.map((row) => rule.map((name) => row[names.indexOf(name)]).join()));
  await fc.assert(
    fc.asyncProperty(
      few(document),
      few(fc.subarray(names, { minLength: 1, maxLength: 3 })),
      async (documents, together) => {
        const rows = await rowsOf(JSON.stringify(documents), names, { ...sample(shape), together });
        const expected = documents
          .flatMap(product)
          .map((row) => row.map((value) => (value === null ? null : `n${value}`)));
        for (const rule of [...together, ...names.map((name) => [name])])
          expect(seenBy(rule, rows)).toEqual(seenBy(rule, expected));
      },
    ),
    { seed, numRuns: 80 },
  );
});
