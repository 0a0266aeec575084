import fc from 'fast-check';
import { Store } from 'oxigraph';
import { describe, expect, it } from 'vitest';
import { applyParameters } from '../../src/proxy/parameters/apply-parameters.js';
import { cachedGraph } from '../caches/cached-graph.js';
import { asOperator, serve } from './serve.js';

const apply = (text: string, given, runner = 'oxigraph', headers = {}) => {
  const kind = /^(?:PREFIX \S+ \S+ )?(?:select|ask|construct|describe)/i.test(text) ? 'query' : 'update';
  return applyParameters({ kind, text, parameters: new URLSearchParams(given) }, headers, runner, { '': 'e:' });
};

function filled() {
  const store = new Store();
  store.load('<e:a> <e:p> 1, 2 ; <e:q> <e:b> . <e:b> <e:p> 3 . <e:g> { <e:a> <e:p> 1, 4 }', { format: 'trig' });
  return store;
}

function rows(query: string, given): string[] {
  const answer = filled().query(`PREFIX : <e:> ${apply(query, given).text}`);
  if (typeof answer === 'boolean') return [String(answer)];
  const terms = (row) => (row instanceof Map ? [...row].sort().map(([, term]) => term) : [row.subject, row.object]);
  return answer
    .map((row) =>
      terms(row)
        .map(({ value }) => value)
        .join(' '),
    )
    .sort();
}

function updated(update: string, given): string[] {
  const store = filled();
  store.update(`PREFIX : <e:> ${apply(update, given).text}`);
  const short = ({ value }) => value.replace('e:', '');
  return store
    .match()
    .map(({ graph, subject, object }) => [graph, subject, object].map(short).join(''))
    .sort();
}

describe('a binding', () => {
  it.each([
    ['SELECT * { ?s :p ?o }', ['1 e:a', '2 e:a']],
    ['SELECT ?o { $s :q [] ; :p ?o FILTER BOUND(?s) FILTER(!BOUND(?z) && (?s)!=:b) }', ['1', '2']],
    ['SELECT (STR(?s) AS ?t) {}', ['e:a']],
    ['SELECT (?s AS ?t) { BIND (1 AS ?n) }', ['e:a']],
    ['SELECT ?o { ?x :p ?o { FILTER (?s = :a) } }', ['1', '2', '3']],
    ['SELECT ?x ?y { ?x :p 3 OPTIONAL { ?s :q ?y } BIND (?s AS ?z) }', ['e:b e:b']],
    ['SELECT ?o { { ?s :p ?o } UNION { GRAPH ?g { ?s :p ?o } } }', ['1', '1', '2', '4']],
    ['SELECT ?n { SELECT ?s (SUM(?o) AS ?n) { ?s :p ?o } GROUP BY ?s }', ['3']],
    ['SELECT ?o { { SELECT * { ?x :p ?o } } ?s :q ?x }', ['3']],
    ['SELECT ?x { ?x :p ?o FILTER NOT EXISTS { ?s :q ?x } MINUS { ?x :p 9 } }', ['e:a', 'e:a']],
    ['SELECT (EXISTS { ?s :p 3 } AS ?e) {}', ['false']],
    ['SELECT ?t { BIND ("?s" AS ?t) ?s :q ?ss } # ?s', ['?s']],
    ['CONSTRUCT WHERE { ?s :p ?o } ORDER BY ?s', ['e:a 1', 'e:a 2']],
    ['CONSTRUCT { ?s :r ?o } { :b :p ?o } ORDER BY ?s', ['e:a 3']],
    ['DESCRIBE ?s', ['e:a 1', 'e:a 2', 'e:a e:b']],
    ['ASK { ?s :p 3 }', ['false']],
  ])('holds throughout %s', (query, expected) => expect(rows(query, { $s: ':a' })).toEqual(expected));

  it('holds in each operation of an update', () => {
    const update = 'DELETE WHERE { ?s :p ?o }; WITH :g DELETE { ?s ?p ?n } INSERT { :c ?p ?s } WHERE { ?s ?p ?n }';
    expect(updated(update, { $s: '<e:a>', $n: '4' })).toEqual(['ab', 'b3', 'ga1', 'gca']);
  });

  it('gives back any string as it was', () => {
    const pieces = fc.constantFrom('"', "'", '\\', '\\u0022', '\n', '\r', '}', '#', '$&', '?o', ' ', '>', '😀');
    fc.assert(
      fc.property(fc.array(pieces), (parts) => {
        const value = parts.join('');
        expect(rows('SELECT ?o { FILTER (isLiteral(?o)) }', { $o: JSON.stringify(value) })).toEqual([value]);
      }),
      { seed: 15 },
    );
  });

  it.each([
    '',
    'a',
    'e:a',
    '<a>',
    '<e:a>, <e:b>',
    '1 . <e:a> <e:b> 2',
    '1 } #',
    '?x',
    '_:b',
    '[]',
    '(1)',
    '<e:\\u003E>',
    '"a',
  ])('is refused with the value %j', (value) =>
    expect(() => apply('ASK { ?s ?p ?o }', { $o: value })).toThrow('not one IRI or literal'),
  );

  it.each([
    ['DELETE WHERE { ?subject ?p ?o }', 'no such variable'],
    ['DELETE { ?s ?p ?o } WHERE { ?s ?p ?o MINUS { ?s :q ?x } }', 'MINUS'],
    ['SELECT * { VALUES ?s { :b } }', 'VALUES'],
    ['SELECT * { ?s ?p ?o } VALUES (?s) { (:b) }', 'VALUES'],
    ['SELECT * { BIND (:b AS ?s) }', 'after AS'],
    ['SELECT * { SELECT ?o { ?s ?p ?o } }', 'subquery'],
    ['PREFIX : <other:> ASK { ?s ?p ?o }', '--prefixes'],
  ])('is refused on %s', (text, reason) => {
    const hinted = expect.toSatisfy((error) => `${error.message} ${error.hint}`.includes(reason));
    expect(() => apply(text, { $s: ':a' })).toThrow(hinted);
  });
});

it('slices the outer query alone', () => {
  const query = 'SELECT ?o { { SELECT ?o { ?s :p ?o } ORDER BY ?o LIMIT 3 } } ORDER BY ?o offset 2 VALUES ?x { 1 }';
  expect(rows(query, { limit: '1', offset: '1' })).toEqual(['2']);
  expect(rows(query, { limit: '-1' })).toEqual(['3']);
});

it('puts only the triples that name no graph into the given ones', () => {
  const graphs = { 'insert-graph-uri': 'e:h', 'remove-graph-uri': 'e:g' };
  const update =
    'delete where { :a :p ?o # }\n }; INSERT DATA { :c :p "}" . graph :i { :c :p 5 } . :c :p 6 GRAPH :i {} }';
  expect(updated(update, graphs)).toEqual(['a1', 'a2', 'ab', 'b3', 'ga4', 'hc6', 'hc}', 'ic5']);
});

it.each([
  ['CLEAR DEFAULT', 'remove-graph-uri=e:g'],
  ['WITH :g INSERT { :a :p 1 } WHERE {}', 'insert-graph-uri=e:h'],
  ['INSERT { :a :p 1 } USING :g WHERE {}', 'using-graph-uri=e:h'],
  ['INSERT DATA {}', 'insert-graph-uri=e:g> {'],
  ['INSERT DATA {}', 'insert-graph-uri=e:g&insert-graph-uri=e:h'],
  ['INSERT DATA {}', 'insert-graph-uri=tag:stardog:api:context:default'],
  ['INSERT DATA {}', 'default-graph-uri=e:g'],
  ['INSERT DATA {}', 'graph-uri=e:g'],
  ['INSERT DATA {}', 'txid=1'],
  ['INSERT DATA {}', 'timeout=5'],
  ['ASK { ?s ?p ?o }', '$p=1'],
  ['ASK {}', 'using-graph-uri=e:g'],
  ['ASK {}', 'default-graph-uri=tag:stardog:api:context:all'],
  ['ASK {}', 'limit=1 OFFSET 2'],
  ['ASK {}', 'baseURI=relative'],
  ['ASK { #pragma reasoning on\n}', ''],
  ['#pragma reasoning ON\nDELETE WHERE { ?s a <e:C> }', 'reasoning=false'],
])('refuses %s with %s, unless Stardog is to run it', (text, given) => {
  expect(() => apply(text, given)).toThrow('cannot be applied');
  expect(apply(text, given, 'stardog')).toMatchObject({ text, parameters: new URLSearchParams(given) });
});

it('takes the hint that turns reasoning off, and no string or disabled hint for one', () => {
  for (const text of ['ASK { ?s ?p "#pragma reasoning on" }', 'ASK {} ##pragma reasoning on']) {
    expect(apply(text, '', 'rdf4j')).toMatchObject({ text, parameters: new URLSearchParams() });
  }
  const off = 'ASK { #pragma reasoning off\n}';
  expect(apply(off, '').text).toBe(off);
  expect(() => apply(off, '', 'rdf4j')).toThrow('infers for a whole request');
  expect(String(apply(off, 'reasoning=false', 'rdf4j').parameters)).toBe('infer=false');
});

it('reads parameters from the URL and from headers too', async () => {
  const cached = await cachedGraph();
  await cached.create();
  const { update, count } = await serve(cached.options);
  await update('INSERT DATA { <urn:a> <urn:p> 1 . <urn:b> <urn:p> 2 }');
  for (const header of [{ 'sd-run-as': 'ann' }, { 'sd-connection-string': 'kb=kg; reasoning=SL' }]) {
    for (const text of ['CLEAR ALL', 'COPY <virtual://People> TO DEFAULT']) {
      expect(await update(text, { ...asOperator, ...header })).toMatchObject({ status: 400 });
    }
  }
  await update('DELETE WHERE { ?s ?p ?o }', {}, '/kg/update?%24s=%3Curn:a%3E');
  expect(await count('{ ?s ?p ?o }', { 'sd-connection-string': 'reasoning=NONE' })).toBe(1);
  expect(await count('{ GRAPH ?g { ?s ?p ?o } }', {}, '/local/query?$g=%3Cvirtual://People%3E')).toBe(10);
});
