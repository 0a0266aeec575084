import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OWL, RDF, RDFS, XSD } from '../../src/rdf/vocabulary.js';
import { asLines } from '../support/quads.js';
import { counted, filtered, inferred, ruleNames, sameAs, smushed, uniqueLines } from './references.js';
import { runSteps } from './run-steps.js';

const e = (name) => `<http://e/${name}>`;
const type = `<${RDF}type>`;
const rdfs = (name) => `<${RDFS}${name}>`;
const literals = [
  '"a"',
  '"a \\"@en"',
  '"é"@en',
  '"b"@en-gb',
  `"5"^^<${XSD}integer>`,
  `"12.5"^^<${XSD}decimal>`,
  `"^^'\${x}\\\\"^^${e('unit')}`,
];
const node = fc.constantFrom(
  e('a'),
  e('b'),
  e('é'),
  e('long'),
  '<http://f.example/a>',
  '<http://f.example/b>',
  '_:x',
  '_:y',
);
const object = fc.oneof(node, fc.constantFrom(...literals));
const graph = fc.constantFrom('', e('g'), e('long'));
const property = fc.constantFrom(e('p'), e('q'), e('r'), e('s'));
const some = (row, maxLength = 30) => fc.array(row, { maxLength, size: 'max' });
const quads = some(fc.tuple(node, fc.oneof(property, fc.constant(type)), object, graph), 60);

/** Declares a test for each step. `options` gives the compute. */
export function testSteps(numRuns: number, options = () => ({})) {
  const run = (steps, inputs) => runSteps(steps, inputs, options());
  const holds = (...parts) =>
    fc.assert(fc.asyncProperty(...parts), { seed: 8, numRuns, endOnFailure: true, unbiased: true });

  test('@transform', async () => {
    const values = {
      '<*>': /^</,
      '_:*': /^_/,
      '*': /"$/,
      '*@*': /"@[\w-]+$/,
      '*@EN': /"@en$/,
      '*^^*': /^".*>$/,
      '*^^xsd:integer': /#integer>$/,
      '*^^e:*': /\^<http:\/\/e\/unit>$/,
      'f:*': /^<http:\/\/f\./,
      '<http://e/l*>': /^<http:\/\/e\/l/,
      'e:é': /^<http:\/\/e\/é>$/,
      '"\\u00e9"@en': /^"é"@en$/,
      5: /^"5"/,
      default: /^$/,
    };
    const rule = fc.tuple(
      fc.constantFrom('+', '-'),
      fc.constantFrom('s', 'o', 'o', 'c'),
      fc.subarray(Object.keys(values), { minLength: 1, maxLength: 5 }),
    );
    const rules = fc.uniqueArray(rule, { selector: ([sign, part]) => sign + part, minLength: 1, maxLength: 2 });
    await holds(quads, fc.array(rules, { minLength: 6, maxLength: 6 }), async (rows, branches) => {
      const keeps =
        (row) =>
        ([sign, part, listed]) =>
          listed.some((value) => values[value].test(row['spoc'.indexOf(part)])) === (sign === '+');
      const expected = branches.flatMap((own, at) =>
        rows.filter((row) => own.every(keeps(row))).map((row) => row.with(1, e(at))),
      );
      const steps = branches.map(
        (own, at) =>
          `@transform '=p e:${at} ${own.map(([sign, part, listed]) => `${sign}${part} ${listed.join(' ')}`).join(' ')}'`,
      );
      expect(await run(`@read $a { ${steps.join(' , ')} }`, { a: rows })).toEqual(asLines(expected));
    });
  });

  test('@filter', async () => {
    const expressions = [
      '?o * 2 > 10',
      '!(?o < 6) || isBlank(?s)',
      'LANGMATCHES(LANG(?o), "en") && !BOUND(?c)',
      '?s = ?o || ?c = e:g',
      'CONTAINS(?o, "\\"")',
      'DATATYPE(?o) IN (xsd:string, e:unit)',
    ];
    await holds(quads, async (given) => {
      const rows = given.filter(([s, , o]) => !(s === o && s.startsWith('_')));
      const expected = expressions.flatMap((text, at) =>
        filtered(rows, text).map((line) => line.replace(/ \S+/, ` ${e(at)}`)),
      );
      const steps = expressions.map((text, at) => `@filter '${text}' @transform '=p e:${at}'`);
      expect(await run(`@read $a { ${steps.join(' , ')} }`, { a: rows })).toEqual(expected.sort());
    });
  });

  test('@unique, and branches under each merge', async () => {
    const rows = some(fc.tuple(fc.constantFrom(e('a'), e('b')), property, fc.constant('"a"'), graph), 20);
    const merges = {
      u: (a, b, c) => a || b || c,
      i: (a, b, c) => a && b && c,
      d: (a, b, c) => a && !b && !c,
      s: (a, b, c) => !(a && b && c),
      '2+': (a, b, c) => a + b + c >= 2,
      '1-': (a, b, c) => a + b + c <= 1,
    };
    await holds(rows, rows, rows, async (a, b, c) => {
      const all = [...a, ...b, ...c];
      const branches = '{ @read $a , @read $b , @read $c }';
      const steps = Object.keys(merges).map((flag) => `${branches}${flag} @transform '=o "${flag}"'`);
      const expected = Object.entries(merges).flatMap(([flag, keeps]) =>
        uniqueLines(
          all
            .filter((row) => keeps(...[a, b, c].map((own) => own.some((other) => `${other}` === `${row}`))))
            .map((row) => row.with(2, `"${flag}"`)),
        ),
      );
      const plain = [...asLines(all), ...uniqueLines(all)];
      expect(await run(`{ ${steps.join(' , ')} , ${branches} , @read $a $b $c @unique }`, { a, b, c })).toEqual(
        [...expected, ...plain].sort(),
      );
    });
  });

  test('@smush', async () => {
    const links = some(fc.tuple(fc.oneof(node, property), fc.constant(sameAs), object, graph), 10);
    await holds(
      quads,
      links,
      fc.shuffledSubarray(['http://f.example/', 'http://e/l']),
      async (rows, own, namespaces) => {
        const all = [...rows, ...own];
        expect(await run(`@read $a @smush ${namespaces.join(' ')}`, { a: all })).toEqual(smushed(all, namespaces));
      },
    );
  });

  test('@infer', async () => {
    const aClass = fc.constantFrom(e('A'), e('B'), e('C'), e('D'), '_:restriction');
    const schemas = some(
      fc.oneof(
        {
          weight: 3,
          arbitrary: fc.tuple(aClass, fc.constantFrom(rdfs('subClassOf'), rdfs('subClassOf'), e('narrows')), aClass),
        },
        {
          weight: 2,
          arbitrary: fc.tuple(
            property,
            fc.constant(rdfs('subPropertyOf')),
            fc.oneof(property, property, fc.constant(type)),
          ),
        },
        {
          weight: 3,
          arbitrary: fc.tuple(
            fc.oneof(property, property, fc.constant(type)),
            fc.constantFrom(rdfs('domain'), rdfs('range')),
            aClass,
          ),
        },
        fc.constantFrom(
          [e('narrows'), rdfs('subPropertyOf'), rdfs('subClassOf')],
          [e('A'), type, rdfs('Class')],
          [e('p'), type, rdfs('ContainerMembershipProperty')],
        ),
      ),
      14,
    );
    const named = fc.constantFrom(e('A'), e('B'), e('C'), rdfs('Class'), rdfs('Datatype'));
    const data = some(
      fc.oneof(
        fc.tuple(node, property, fc.oneof(object, named), graph),
        fc.tuple(node, fc.constantFrom(type, type, rdfs('subClassOf')), named, graph),
      ),
      15,
    );
    await holds(data, schemas, fc.subarray(ruleNames, { maxLength: 4 }), async (rows, schema, excluded) => {
      const steps = `@read $a @infer ${excluded.length > 0 ? `-e ${excluded}` : ''} $schema @unique`;
      expect(await run(steps, { a: rows, schema })).toEqual(inferred(rows, schema, excluded));
    });
  });

  test('@tbox', async () => {
    const axiom = fc.tuple(node, fc.constantFrom(rdfs('range'), `<${OWL}inverseOf>`, `<${RDF}first>`), node, graph);
    const declaration = fc.tuple(node, fc.constant(type), fc.constantFrom(`<${OWL}Class>`, `<${RDF}Property>`), graph);
    const others = [
      [e('a'), sameAs, e('b')],
      [e('a'), rdfs('label'), '"a"'],
      [e('a'), e('p'), `<${OWL}Class>`],
    ];
    await holds(quads, some(fc.oneof(axiom, declaration)), async (rows, schema) => {
      expect(await run('@read $a @tbox', { a: [...rows, ...others, ...schema] })).toEqual(
        uniqueLines(schema.map((row) => row.slice(0, 3))),
      );
    });
  });

  test('@stats', async () => {
    await holds(quads, async (rows) => {
      const facts = (await run('@read $a @stats', { a: rows })).map((line) =>
        /^(\S+) <.*?#(\w+)> (.*) \.$/.exec(line).slice(1),
      );
      const linked = facts.filter(([, name]) => name.endsWith('Partition')).map(([, , part]) => part);
      const topics = new Map(
        facts
          .filter(([part, name]) => /^(class|property)$/.test(name) && linked.includes(part))
          .map(([part, , term]) => [part, term]),
      );
      const counts = facts.filter(([, name]) => !/^(class|property|type|\w+Partition)$/.test(name));
      expect(
        counts.map(([part, name, value]) => `${topics.get(part) ?? 'all'} ${name} ${value.split('"')[1]}`).sort(),
      ).toEqual(counted(rows));
    });
  });
}
