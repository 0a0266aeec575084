import { expect, test } from 'vitest';
import { importVirtualGraph, jobStatus, pipe } from '../../src/index.js';
import { scratch } from '../support/scratch.js';

const prefixes = `PREFIX : <urn:> PREFIX owl: <http://www.w3.org/2002/07/owl#>
  PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>`;
const files = {
  'plain.ttl': `${prefixes} :o a owl:Ontology ; owl:versionInfo "1" . :A a owl:Class ; rdfs:subClassOf owl:Thing .`,
  'owl.trig': `${prefixes} :o owl:imports :other . :p a owl:ObjectProperty, owl:TransitiveProperty ; owl:inverseOf :q, :r .
    :A rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :p ; owl:maxCardinality 1 ] . :g { :p owl:inverseOf :q }`,
  'data.nt': '<urn:a> <urn:p> <urn:b> .\n',
  'bad.nt': '<urn:a> <urn:p> <urn:b> .\nnonsense\n',
};
const notice =
  '@infer applies only RDFS, and not these axioms of its schema: owl:inverseOf (2), owl:TransitiveProperty (1), ' +
  'owl:imports (1), owl:maxCardinality (1). Give it each imported ontology as a file.';

test.each([
  ['@read data.nt @infer owl.trig', [notice]],
  ['@read data.nt owl.trig @infer', [notice]],
  ['@read bad.nt { @infer owl.trig , @infer owl.trig }', [notice]],
  ['@read data.nt @infer plain.ttl', []],
])('%s counts each kind of OWL axiom once', async (steps, notices) => {
  const path = scratch(files);
  const result = await pipe(
    `${steps} @write out.nq`.replace(/\w+\.\w+/g, (name) => path(name)),
    { onError: 'skip' },
  );
  expect([result.notices, (await jobStatus(result.job)).notices ?? []]).toEqual([notices, notices]);
});

test('an import with --pipe tells it too', async () => {
  const path = scratch(files);
  const result = await importVirtualGraph(path('out.nq'), path('data.nt'), { pipe: `@infer ${path('owl.trig')}` });
  expect(result.notices).toEqual([notice]);
});
