import fc from 'fast-check';
import { expect, it } from 'vitest';
import { refusal } from './show.js';

const seeds = {
  sms2: `PREFIX ex: <http://e/> BASE <http://b/>
    MAPPING ex:m FROM JSON { { "a" : [ "?a" ] , "?k" : "?v" } }
    TO { ?s a ex:C ; ex:p { ex:q 1.5 } "?a"^^xsd:int , [ ex:r ( _:b "x"@en ) ] . GRAPH ?g { << ?s ex:p ?o >> ex:q true } }
    WHERE { BIND ( template ( "x/{a}" ) AS ?s ) FILTER ( ! BOUND ( ?v ) || - ?a * 2 NOT IN ( 1 , xsd:int ( ?k ) ) )
      UNNEST ( split ( sourceField ( "k" ) , "|" ) AS ?o ) } ;
    MAPPING FROM SQL { SELECT 1 } TO { <s> ?p ?o } WHERE { }`,
  sms1: `@prefix : <urn:> . PREFIX sm: <tag:stardog:api:mapping:>
    :a{id} a :A ; :p "{x} {#y}"^^xsd:string , _:b{_ROW_} , [ :q <{url}> ] ; sm:map [ sm:query "SELECT 1" ] .`,
  rml: `@prefix r: <http://w3id.org/rml/> . @base <http://b/> .
    <M> r:logicalSource [ r:source [ r:path "d.json" ; r:root r:MappingDirectory ] ; r:iterator "$" ] ;
      r:subjectMap [ r:template "x/{a}" ; r:class <C> ; r:graphMap [ r:reference "g" ] ] ;
      r:predicateObjectMap [ r:predicate <p> ; r:object 1 ; r:objectMap [ r:reference "a" ; r:language "en" ] ,
        [ r:parentTriplesMap <M> ; r:joinCondition [ r:child "a" ; r:parent "b" ] ] , [ r:termType r:BlankNode ] ] .`,
};
const pieces = [...new Set(Object.values(seeds).flatMap((seed) => seed.split(/\s+/)))];
const edit = fc.record({
  at: fc.nat(200),
  remove: fc.nat(2),
  insert: fc.oneof(
    fc.constantFrom('', ...pieces),
    fc.string({ maxLength: 3 }),
    fc.string({ unit: 'binary', maxLength: 2 }),
  ),
});

it.each(Object.entries(seeds))('edited %s gives a result or a clear error', async (format, seed) => {
  expect(await refusal(seed, { format })).toBe('no error');
  const property = fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
    const words = seed.split(/\s+/);
    for (const { at, remove, insert } of edits) words.splice(at % words.length, remove, insert);
    expect(await refusal(words.join(' '), { format })).toMatch(/^no error$|\nhint: /);
  });
  await fc.assert(property, { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? 500) });
});
