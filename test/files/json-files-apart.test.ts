import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { importToText } from '../support/fixtures.js';
import { sortedLines } from '../support/graphs.js';
import { scratch } from '../support/scratch.js';

const rml = (subject: string) => `@prefix rml: <http://w3id.org/rml/> .
  <urn:m> rml:logicalSource [ rml:source "*.json" ] ; rml:subjectMap [ ${subject} ] ;
    rml:predicateObjectMap [ rml:predicate <urn:p> ; rml:objectMap [ rml:reference "v" ], [ rml:template "urn:{v}" ] ] .`;

const values = ['1', '1.50', '1e3', '-0', '12345678901234567890123', 'true', '"1"', '"a\\\\n"', '"\\u00e9, \\"x\\""'];
const documents = (some: string[]) => some.map((value, id) => `{"id":${id},"v":${value}}\n`).join('');

test.each([
  ['named', 'rml:template "urn:{id}"'],
  ['skolemized', 'rml:termType rml:BlankNode'],
])('another JSON file changes no term of the %s records of a file', async (_, subject) => {
  for (const own of [['1', '2'], values]) {
    const path = scratch({
      'm.rml': rml(subject),
      'a.json': documents(own),
      'b.json': documents(['2.5', '[1,"\\t"]']),
    });
    const imported = async () => sortedLines((await importToText([path('m.rml')], { skolemize: true })).text);
    const together = await imported();
    rmSync(path('b.json'));
    const alone = await imported();
    expect(alone).toHaveLength(2 * own.length);
    expect(together).toEqual(expect.arrayContaining(alone));
  }
});
