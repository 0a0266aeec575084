import { expect, it } from 'vitest';
import { previewVirtualGraph } from '../../src/index.js';
import { scratch } from '../support/scratch.js';

it('compiles one graph to the same SQL from SMS2, SMS1 and RML', async () => {
  const path = scratch({
    'a.csv': 'id,name,age\n1,Ada,36\n',
    'm.sms': `MAPPING FROM CSV TO { ?s a :Person ; :name ?name ; :age "?age"^^xsd:integer }
      WHERE { BIND(template("urn:{id}") AS ?s) }`,
    'sms1.ttl': '<urn:{id}> a :Person ; :name "{name}" ; :age "{age}"^^xsd:integer .',
    'rml.ttl': `@prefix r: <http://w3id.org/rml/> .
      [] r:logicalSource [ r:source "a.csv" ] ; r:subjectMap [ r:template "urn:{id}" ; r:class :Person ] ;
        r:predicateObjectMap [ r:predicate :name ; r:objectMap [ r:reference "name" ] ],
          [ r:predicate :age ; r:objectMap [ r:reference "age" ; r:datatype xsd:integer ] ] .`,
  });
  const graphs = [['m.sms', 'a.csv'], ['sms1.ttl', 'a.csv'], ['rml.ttl']];
  const [first, ...others] = await Promise.all(graphs.map((files) => previewVirtualGraph(files.map(path))));
  expect(first.triples).toBe(3);
  expect(others.map(({ plan }) => plan)).toEqual([first.plan, first.plan]);
});
