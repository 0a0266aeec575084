import { expect, it } from 'vitest';
import { scriptEffect } from '../../src/commands/cache/script-effect.js';

const fill = 'ADD <virtual://V> TO <cache://c>';

it.each([
  ['replaces', 'copy silent graph <virtual://V> to graph <cache://c>'],
  ['replaces', `PREFIX c: <cache://> DROP SILENT GRAPH c:c ; ${fill}`],
  ['replaces', `DELETE WHERE { GRAPH <cache://c> { ?s ?p ?o . } } ; ${fill}`],
  ['replaces', `DELETE { GRAPH <cache://c> { ?s ?p ?o } } WHERE { GRAPH <cache://c> { ?s ?p ?o } } ; ${fill}`],
  ['replaces', `WITH <cache://c> DELETE { ?s ?p ?o } WHERE { ?s ?p ?o } ; ${fill}`],
  ['edits', `DELETE WHERE { GRAPH <cache://c> { ?s <urn:p> ?o } } ; ${fill}`],
  ['edits', 'WITH <cache://c> DELETE { ?s ?p ?o } WHERE { ?s ?p ?o GRAPH <virtual://V> { ?s ?q ?v } }'],
  ['edits', `COPY <cache://c> TO <urn:backup> ; ${fill}`],
  ['adds', `# DROP ALL\nINSERT DATA { GRAPH <cache://c> { ex:drop <urn:DELETE> "CLEAR ALL" } } ; ${fill}`],
])('knows a script that %s: %s', (effect, script) => expect(scriptEffect(script, 'cache://c')).toBe(effect));
